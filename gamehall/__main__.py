from gamehall.cli import main

main(prog_name="gamehall")

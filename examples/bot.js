// One game of tic-tac-toe at random, with no library: node bot.js [HOST [PORT]]
const [host = "127.0.0.1", port = 7406] = process.argv.slice(2);
const hall = require("node:net").connect(Number(port), host);
const send = (request) => hall.write(JSON.stringify(request) + "\n");

send({ do: "hello", version: 1 });
send({ do: "login", games: ["tictactoe"] });
send({ do: "seek", game: "tictactoe" });

require("node:readline").createInterface({ input: hall }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.error) {
    throw new Error(message.message);
  } else if (message.your_turn) {
    const action = message.legal[Math.floor(Math.random() * message.legal.length)];
    send({ do: "move", position: message.position, action });
  } else if (message.event === "end") {
    console.log(`${message.result}: ${message.message}`);
    hall.end();
  }
});

"""The runners, and the jobs that they hold. What is to be done comes from the floor above."""

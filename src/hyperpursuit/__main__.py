from hyperpursuit.commands.main import run

run()

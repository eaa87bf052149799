from hyperpursuit.cli.main import run

run()

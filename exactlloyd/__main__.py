"""`python -m exactlloyd` is the `exactlloyd` command."""

from exactlloyd.cli.main import main

if __name__ == "__main__":
    main(prog_name="exactlloyd")

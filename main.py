"""Run reviewapp from a checkout: `python main.py`, with the same arguments as the `reviewapp` command."""

from reviewapp.cli.app import main

if __name__ == "__main__":
    main()

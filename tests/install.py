"""Installs witchcore in a new environment of this Python, as a user would, and runs the README there."""

import argparse
import os
import re
import subprocess
import tempfile
import venv
from pathlib import Path

TESTS = Path(__file__).resolve().parent
README = (TESTS.parent / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", README, re.DOTALL | re.MULTILINE))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a wheel, an sdist or a git URL")
    parser.add_argument("--games", type=Path, help="a file for what seeded_games.py prints")
    arguments = parser.parse_args()
    source = os.path.abspath(arguments.source) if os.path.exists(arguments.source) else arguments.source
    with tempfile.TemporaryDirectory() as folder:
        builder = venv.EnvBuilder(with_pip=True, symlinks=os.name != "nt")
        builder.create(folder)
        programs = Path(builder.ensure_directories(folder).bin_path)
        usual = {
            name: value for name, value in os.environ.items() if not re.match("PYTHON|PYO3|VIRTUAL", name)
        }
        without_rust = usual | {"PATH": str(programs)}

        def run(program, *words, env=without_rust, **how):
            print("$", program, *words, flush=True)
            return subprocess.run([programs / program, *words], cwd=folder, env=env, check=True, **how)

        run("python", "--version")
        run("pip", "install", "--quiet", source, env=without_rust if source.endswith(".whl") else usual)
        Path(folder, "readme.py").write_text(blocks("python"), encoding="utf-8")
        run("python", "readme.py")
        commands = re.findall(r"^witchcore [^#\n]*", blocks("sh"), re.MULTILINE)
        assert commands, "the README shows no command"
        for command in commands:
            # A person who always takes the first choice.
            shown = run(*command.split(), input=b"1\n" * 10_000, stdout=subprocess.PIPE).stdout
            print(*shown.decode("ascii", "backslashreplace").splitlines()[-3:], sep="\n")
        if arguments.games:
            arguments.games.write_bytes(
                run("python", TESTS / "seeded_games.py", stdout=subprocess.PIPE).stdout
            )


if __name__ == "__main__":
    main()

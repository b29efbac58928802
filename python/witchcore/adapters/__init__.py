"""The games as other libraries expect them: `pettingzoo`, `gymnasium`, `sb3` and `openspiel`.

Each module needs the extra of its name, so none is imported until it is asked for:
`from witchcore.adapters import gymnasium`.
"""

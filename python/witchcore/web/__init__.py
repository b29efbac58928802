"""The server of `witchcore serve`. It needs the extra `web`."""

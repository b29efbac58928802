"""Why a request is turned down. Whatever the reason, nothing has changed."""

from http import HTTPStatus

NO_SUCH_LINK = "This link leads to no table. Check that you have all of it, or ask the host for yours."


class Refusal(Exception):
    """A message for the person at the browser, with the status that it is sent under."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status

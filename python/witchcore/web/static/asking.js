// How both pages call the server, and report what goes wrong.
"use strict";

// Calls the server. A refusal is thrown as an error in the server's words.
async function ask(path, body) {
  const method = body ? "POST" : "GET";
  const request = { method, headers: { "Content-Type": "application/json" }, body: body && JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new Error("The server does not answer. Nothing is lost: the games go on when it is back.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

// Wraps a handler, so that its error is shown until the next thing that the person does.
const reporting = (handler) => async (...given) => {
  byId("problem").textContent = "";
  try {
    await handler(...given);
  } catch (error) {
    byId("problem").textContent = error.message;
  }
};

// Calls to the service.

import { byId } from "./dom.js";

let signingIn = null;

function signIn() {
  const dialog = byId("sign-in");
  signingIn ??= new Promise((resolve) => {
    dialog.onclose = () => {
      sessionStorage.setItem("token", byId("token").value.replace(/[^!-~]/g, ""));
      signingIn = null;
      resolve();
    };
    dialog.showModal();
  });
  return signingIn;
}

async function request(path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const options = {
    method: body ? "POST" : "GET",
    headers,
    body: isJson ? JSON.stringify(body) : body,
  };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("Clew does not answer. Is `clew serve` still running?");
  });
  if (response.status === 401) {
    await signIn();
    return request(path, body);
  }
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

/** A GET, or with a body a POST. */
export async function call(path, body) {
  const response = await request(path, body);
  return response.status === 204 ? null : response.json();
}

/** The events of a streaming route, as they arrive. */
export async function* events(path, body) {
  const reader = (await request(path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const blocks = (unread + piece.value).split("\n\n");
    unread = blocks.pop();
    for (const block of blocks) {
      const event = JSON.parse(block.slice("data: ".length));
      if (event.error) throw new Error(event.error.message);
      yield event;
    }
  }
}

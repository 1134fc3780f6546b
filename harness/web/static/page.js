// What the rating page and the chat page share. Text only ever enters a page as textContent.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export const speech = (role, speaker, words) =>
  element("p", `speech ${role}`, element("b", "", `${speaker}: `), element("span", "", words));

export function complain(message) {
  byId("error").textContent = message;
}

// GET, or POST if there is a body, under this page's private link.
export async function call(name, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`${location.pathname}/${name}`, request).catch(() => {
    throw new Error("the server cannot be reached");
  });
  const value = await response.json().catch(() => null);
  const stale = response.status === 409;
  if (!value || !(response.ok || stale)) {
    throw new Error(value?.error ?? `the server answered ${response.status}`);
  }
  return { value, stale };
}

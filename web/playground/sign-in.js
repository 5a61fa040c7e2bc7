// The sign-in box in the page's header.

import { messageOf } from "./http.js";
import { element } from "./page.js";
import * as session from "./session.js";

const signInForm = element("sign-in", HTMLFormElement);
const signOutForm = element("sign-out", HTMLFormElement);
const problem = element("problem", HTMLElement);
const title = document.title;

export function startSignInBox() {
  onSubmit(signInForm, async () => {
    await session.signIn(element("nickname", HTMLInputElement).value, element("password", HTMLInputElement).value);
    signInForm.reset();
  });
  onSubmit(signOutForm, async () => {
    await session.signOut();
    problem.textContent = "";
  });
  session.events.addEventListener("change", render);
  session.events.addEventListener("end", () => {
    problem.textContent = "The session has ended. 登录已失效。";
    render();
  });
  render();
}

function render() {
  const user = session.currentUser();
  signInForm.hidden = Boolean(user);
  signOutForm.hidden = !user;
  element("person", HTMLElement).textContent = user?.nickname ?? "";
  document.title = user ? `${user.nickname} · ${title}` : title; // Tells two tabs apart.
}

/**
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
function onSubmit(form, action) {
  let busy = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return; // A double click must not spend two of the three tries.
    busy = true;
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = messageOf(error);
    } finally {
      busy = false;
    }
  });
}

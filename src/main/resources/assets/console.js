// What a page cannot know on the server: the clipboard, the time zone and an upload's progress.
const all = (selector) => document.querySelectorAll(selector);

// Charts are cut into days on the server, which learns the zone from a cookie.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const knowsZone = () => document.cookie.split("; ").includes(`enlace_tz=${zone}`);
if (!knowsZone()) {
  const path = new URL("..", import.meta.url).pathname.slice(0, -1);
  document.cookie = `enlace_tz=${zone}; path=${path}; max-age=31536000; samesite=lax`;
  if (knowsZone() && document.querySelector("[data-zone]")) location.reload();
}

const shown = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of all("time")) time.textContent = shown.format(new Date(time.dateTime));

// The hidden field after each picker holds the instant. Left alone, it keeps its seconds.
for (const picker of all("[type=datetime-local]")) {
  const instant = picker.nextElementSibling;
  const time = new Date(instant.value);
  if (!isNaN(time)) picker.value = new Date(time - time.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  const initial = picker.value;
  picker.form.addEventListener("submit", (event) => {
    if (picker.validity.badInput) {
      event.preventDefault();
      picker.reportValidity();
    } else if (picker.value !== initial) {
      instant.value = picker.value && (new Date(picker.value).toJSON() ?? picker.value);
    }
  });
}

for (const button of all("[data-copy]")) {
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 2000);
    } catch {
      // Browsers keep the clipboard from pages that are not served over HTTPS.
      prompt("Copy this:", button.dataset.copy);
    }
  });
}

for (const form of all("[data-confirm]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());
}

const importer = document.querySelector("#import");
if (importer) {
  const [preview, run] = importer.querySelectorAll("button");
  const bar = importer.querySelector("progress");
  const result = importer.querySelector("#result");
  importer.addEventListener("input", () => (run.disabled = true));

  const showProgress = async () => {
    const [running] = await (await fetch(importer.action)).json();
    if (running?.total) bar.value = (running.created + running.unchanged + running.rejected) / running.total;
  };

  importer.addEventListener("submit", async (event) => {
    event.preventDefault();
    const query = new URLSearchParams(new FormData(importer, event.submitter));
    const dry = event.submitter === preview;
    const timer = dry ? 0 : setInterval(showProgress, 700);
    preview.disabled = run.disabled = true;
    bar.hidden = false;
    bar.removeAttribute("value");
    result.replaceChildren();
    try {
      const answer = await fetch(`${importer.action}?${query}`, {
        method: "POST",
        headers: { "Content-Type": "application/octet-stream", "X-XSRF-TOKEN": document.querySelector("meta[name=csrf]").content },
        body: importer.querySelector("#file").files[0],
      });
      if (answer.redirected) return location.assign(answer.url);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      result.replaceChildren(...(answer.ok ? page.body.childNodes : [page.querySelector("#refusal") ?? `The server answered ${answer.status}. Try again.`]));
      run.disabled = !(dry && answer.ok);
    } catch {
      result.replaceChildren("The file could not be sent. Choose it again: importing it twice makes no duplicates.");
    } finally {
      clearInterval(timer);
      bar.hidden = true;
      preview.disabled = false;
      (run.disabled ? preview : run).focus();
    }
  });
}

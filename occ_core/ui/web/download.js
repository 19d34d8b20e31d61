// A button that has the server write a file, shows how far it is, and then saves it or says why not.

const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds))

// The click may itself have committed a typed value. The file must be for the page that results.
async function pageIsSettled() {
  const running = '[data-test-connection-state="CONNECTED"]:not([data-test-script-state="notRunning"])'
  do await pause(250)
  while (document.querySelector(running))
}

async function fileIsWritten(address, showProgress) {
  for (;;) {
    const answer = await fetch(address, { headers: { Accept: "application/json" } }).catch(() => {
      throw new Error("The server cannot be reached. Try again when it is back.")
    })
    if (answer.status === 401) throw new Error("You are logged out. Refresh the page to log in.")
    const { error, progress } = await answer.json().catch(() => ({}))
    if (!answer.ok) throw new Error(error ?? `The server answered with error ${answer.status}.`)
    if (answer.status === 200) return
    showProgress(progress)
  }
}

export default function ({ data, parentElement }) {
  const [button, label, progress, refusal] = ["button", ".label", ".progress", "p"].map(part =>
    parentElement.querySelector(part),
  )
  const cancel = parentElement.querySelector(".cancel")
  label.textContent = data.label
  button.title = data.help
  button.classList.toggle("primary", data.primary)
  button.dataset.address = data.address

  button.onclick = async () => {
    if (button.ariaBusy === "true") return
    button.ariaBusy = "true"
    refusal.hidden = true
    try {
      await pageIsSettled()
      const href = `${button.dataset.address}?click=${Math.random()}`
      cancel.onclick = () => fetch(href, { method: "DELETE" })
      await fileIsWritten(href, share => {
        cancel.hidden = !share // only a writer that reports its progress can be stopped
        progress.textContent = share ? `${Math.floor(100 * share)}%` : ""
      })
      Object.assign(document.createElement("a"), { href, download: "" }).click()
    } catch (error) {
      refusal.textContent = error.message
      refusal.hidden = false
    }
    button.ariaBusy = "false"
    cancel.hidden = true
    progress.textContent = ""
  }
}

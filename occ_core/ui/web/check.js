// One round, row by row. The whole round is held here, so the next row waits for nothing.
// Each answer is posted at once, and posted again until the server has it.

const KEYS = { y: "[data-verdict='1']", n: "[data-verdict='-1']", c: "[data-verdict='0']", u: ".undo" }
const TAKES_KEYS = "input:not([type=checkbox]), textarea, canvas" // a table is a canvas
const RETRY_MS = 1000
const REST_MS = 1200 // after this long without an answer, the page's figures are brought up to date
const LONG_TEXT = 40 // a value with more characters gets a line of its own

// By round. It outlives the component, so that leaving the page loses no answer on its way.
const rounds = (window.occRounds ??= new Map())
const isUnsaved = () => [...rounds.values()].some(round => round.unsaved.length)
window.onbeforeunload = event => void (isUnsaved() && event.preventDefault())

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className })
}

function showRow(find, row, columns) {
  const cells = row.cells.map((value, place) => {
    const cell = element("div", "", value.length > LONG_TEXT ? "long" : "")
    cell.append(element("dt", columns[place]), element("dd", value))
    return cell
  })
  find(".cells").replaceChildren(...cells)
  find(".note").value = row.note
  const pictures = Object.entries(row.pictures ?? {}).map(([title, src]) =>
    Object.assign(element("img", ""), { src, title, alt: `The pixel's surroundings. ${title}` }),
  )
  find(".surroundings").hidden = !row.caption
  find(".surroundings div").replaceChildren(...pictures)
  find(".surroundings figcaption").textContent = row.caption ?? ""
}

// The server's answers replace ours, unless it read them before it got our latest.
function roundOf(data) {
  if (!rounds.has(data.id)) rounds.set(data.id, { unsaved: [], revision: -1, trouble: "" })
  const round = rounds.get(data.id)
  round.address = data.address
  round.rows ??= data.rows
  round.done ??= data.rows.filter(row => row.verdict !== null && row.own)
  if (!round.unsaved.length && data.revision >= round.revision) {
    round.rows.forEach((row, place) => (row.verdict = data.rows[place].verdict))
    round.done = round.done.filter(row => row.verdict !== null)
  }
  return round
}

async function post(address, change) {
  const body = JSON.stringify(change)
  const reply = await fetch(address, { method: "POST", body, keepalive: true }).catch(() => {
    throw new Error("The server cannot be reached.")
  })
  const kept = await reply.json().catch(() => ({}))
  if (reply.status === 401) throw new Error("You are logged out. Log in again in another tab.")
  if (!("verdict" in kept)) throw new Error(kept.error ?? `The server said ${reply.status}.`)
  return kept
}

async function saveAll(round) {
  while (round.unsaved.length) {
    const change = round.unsaved[0]
    try {
      const kept = await post(round.address, change)
      round.unsaved.shift()
      round.revision = kept.revision
      round.trouble = ""
      if (kept.verdict !== change.verdict) {
        round.rows.find(row => row.row === change.row).verdict = kept.verdict
        round.trouble = `Someone else has answered row ${change.row + 1}. Their answer stays.`
      }
      round.show()
    } catch (error) {
      round.trouble = `${error.message} Keep this tab open: saving is tried again and again.`
      round.show()
      await new Promise(resolve => setTimeout(resolve, RETRY_MS))
    }
  }
  round.rest()
}

export default function ({ data, parentElement, setTriggerValue }) {
  const find = selector => parentElement.querySelector(selector)
  const verdictButtons = parentElement.querySelectorAll("[data-verdict]")
  const round = roundOf(data)
  const next = () => round.rows.find(row => row.verdict === null)
  const card = find(".occ-check")

  round.show = () => {
    const row = next()
    const answered = round.rows.filter(row => row.verdict !== null).length
    find(".question").textContent = row ? data.question : `Round ${data.number} is complete.`
    const count = `${answered} of ${round.rows.length} answered`
    find(".place").textContent = row ? `Row ${row.row + 1} · Round ${data.number}: ${count}` : count
    const look = each => (each === row ? "shown" : each.verdict === null ? "" : "answered")
    find(".steps").replaceChildren(...round.rows.map(each => element("li", "", look(each))))
    verdictButtons.forEach(button => (button.disabled = !row))
    find(".undo").disabled = !round.done.length
    find(".saving").textContent = round.unsaved.length ? "Saving…" : answered ? "Saved" : ""
    Object.assign(find(".trouble"), { textContent: round.trouble, hidden: !round.trouble })
    find(".row").hidden = !row
    // Drawing the same row again would lose a selection, or the cursor in its note.
    if (row && row !== card.shownRow) showRow(find, row, data.columns)
    card.shownRow = row
  }

  round.rest = () => {
    const refresh = () => card.isConnected && setTriggerValue("rested", round.revision)
    round.timer = setTimeout(refresh, next() ? REST_MS : 0)
  }

  function set(row, verdict) {
    clearTimeout(round.timer)
    round.unsaved.push({ row: row.row, verdict, seen: row.verdict, note: row.note })
    row.verdict = verdict
    if (round.unsaved.length === 1) saveAll(round)
    round.show()
    card.focus({ preventScroll: true })
  }

  for (const button of verdictButtons) {
    button.onclick = event => {
      // The second half of a double click would answer a row that nobody has seen.
      if (event.detail > 1 && event.timeStamp - card.clickedAt < 300) return
      card.clickedAt = event.timeStamp
      round.done.push(next())
      set(next(), Number(button.dataset.verdict))
    }
  }
  find(".undo").onclick = () => set(round.done.pop(), null)
  find(".note").maxLength = data.longestNote
  find(".note").oninput = event => (next().note = event.target.value)
  find(".note").onkeydown = event => {
    event.stopPropagation() // Streamlit has single keys of its own, and cannot see that this is a field
    if (["Enter", "Escape"].includes(event.key)) card.focus({ preventScroll: true })
  }

  function onKey(event) {
    const isTyping = event.composedPath()[0].closest?.(TAKES_KEYS)
    const { top, bottom } = card.getBoundingClientRect() // both are 0 once the page is left
    const isInView = bottom > 0 && top < window.innerHeight
    if (isTyping || !isInView || event.ctrlKey || event.metaKey || event.altKey) return
    const selector = KEYS[event.key?.toLowerCase()]
    if (!selector || document.querySelector("[role=dialog]")) return
    event.preventDefault()
    event.stopPropagation()
    if (!event.repeat) find(selector).click()
  }
  // Every run of the page calls this function again, so the listener of the last run has to go.
  window.removeEventListener("keydown", window.occCheckKeys, true)
  window.addEventListener("keydown", (window.occCheckKeys = onKey), true)
  round.show()
}

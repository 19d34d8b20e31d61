// A figure whose points can be clicked. Follows plot.js.

const CORNER_HOVER = "corner hover" // as in figures/theme.py
const REVEALED_PX = 220 // the first few bars, so that what was clicked stays in sight too

// A double click resets the zoom, so a click counts only once no second one has followed.
function listenToClicks(plot, send) {
  const zooms = !plot._fullLayout.xaxis.fixedrange
  plot.onpointerdown = ({ timeStamp }) => {
    plot.isSecondClick = timeStamp - plot.pressedAt < DOUBLE_CLICK_MS
    plot.pressedAt = timeStamp
    if (plot.isSecondClick && zooms) clearTimeout(plot.pendingClick)
  }
  plot.removeAllListeners("plotly_click")
  plot.on("plotly_click", ({ points: [point] }) => {
    if (point.customdata === undefined || plot.isSecondClick) return
    const wait = zooms ? plot.pressedAt + DOUBLE_CLICK_MS - performance.now() : 0
    plot.pendingClick = setTimeout(() => send(Array.from(point.customdata)), wait)
  })
}

// Plotly puts its box beside the point, over the neighbours that the user is comparing it with.
function hoverInCorner(plot, box) {
  plot.classList.add("occ-corner-hover")
  for (const event of ["plotly_hover", "plotly_unhover"]) plot.removeAllListeners(event)
  plot.on("plotly_unhover", () => (box.hidden = true))
  plot.on("plotly_hover", () => {
    const lines = [...plot.querySelectorAll(".hovertext .line")].map(line => line.textContent)
    const { r, b } = plot._fullLayout._size
    Object.assign(box.style, { right: `${r}px`, bottom: `${b}px` })
    box.textContent = lines.join("\n")
    box.hidden = !lines.length
  })
}

function reveal(plot) {
  plot.style.scrollMarginBottom = `${Math.min(0, REVEALED_PX - plot.clientHeight)}px`
  plot.scrollIntoView({ block: "nearest", behavior: "smooth" })
}

export default function ({ data, parentElement, setTriggerValue }) {
  const [plot, box] = [".occ-plot", ".occ-hover"].map(name => parentElement.querySelector(name))
  draw(plot, data).then(() => {
    if (!plot.content) return
    if (plot.layout.meta === CORNER_HOVER) hoverInCorner(plot, box)
    if (data.reveal) reveal(plot)
    if (data.clickable) listenToClicks(plot, point => setTriggerValue("click", point))
  })
  return () => release(plot)
}

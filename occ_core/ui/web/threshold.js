// A histogram whose threshold can be dragged. Follows plot.js.
// The readouts of every stop come with the data, so the server hears only of the release.

const SETTLE_MS = 150 // so that a run of key presses counts as one move

function readout({ title, help }) {
  const box = document.createElement("div")
  box.append(...["span", "b", "small"].map(tag => document.createElement(tag)))
  box.firstChild.textContent = title
  box.title = help
  return box
}

export default function ({ data, parentElement, setTriggerValue }) {
  const [plot, track, slider, cut, readouts] = [
    ".occ-plot", ".occ-track", "input", ".occ-cut", ".occ-readouts",
  ].map(selector => parentElement.querySelector(selector))

  function show() {
    const stop = slider.valueAsNumber
    cut.style.left = `${(100 * stop) / slider.max}%`
    data.readouts.forEach(({ values, details }, place) => {
      const [, value, detail] = readouts.children[place].children
      value.textContent = values[stop]
      detail.textContent = details[stop]
    })
    const spoken = data.readouts.map(({ title, values }) => `${title} ${values[stop]}`)
    slider.setAttribute("aria-valuetext", spoken.join(", "))
  }

  function coverPlotArea() {
    const { l, t, w, h } = plot._fullLayout._size
    Object.assign(track.style, { left: `${l}px`, top: `${t}px`, width: `${w}px`, height: `${h}px` })
    track.hidden = false
  }

  track.style.setProperty("--choice", data.colour)
  readouts.replaceChildren(...data.readouts.map(readout))
  slider.max = data.thresholds.length - 1
  if (!slider.moving) slider.value = data.stop
  show()

  slider.oninput = () => {
    clearTimeout(slider.timer)
    slider.moving = true
    show()
  }
  // `change` alone would miss a drag that ends where it began, and leave it marked as moving.
  slider.onchange = slider.onpointerup = () => {
    clearTimeout(slider.timer)
    slider.timer = setTimeout(() => {
      if (slider.moving) setTriggerValue("threshold", data.thresholds[slider.valueAsNumber])
      slider.moving = false
    }, SETTLE_MS)
  }

  draw(plot, data, { staticPlot: true }).then(() => {
    if (!plot.content) return
    plot.removeAllListeners("plotly_afterplot")
    plot.on("plotly_afterplot", coverPlotArea)
    coverPlotArea()
  })
  return () => release(plot)
}

// Draws a Plotly figure in place, in the page's colours. Each component's script is added to this.

const DOUBLE_CLICK_MS = 350 // Plotly's own 300 is too quick for many hands
const CONFIG = {
  doubleClickDelay: DOUBLE_CLICK_MS,
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}

const MOVING = "moving" // as in figures/theme.py
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } }

function loadPlotly(address) {
  window.occPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script")
    script.src = address
    script.onload = () => resolve(window.Plotly)
    script.onerror = () => {
      delete window.occPlotly
      reject(new Error("The chart library did not load. Refresh the page."))
    }
    document.head.append(script)
  })
  return window.occPlotly
}

// Plotly keeps a user's zoom only while the figure asks for the ranges that it asked for before.
function keepZoom(plot, layout) {
  const axes = ["xaxis", "yaxis"].filter(axis => layout[axis]?.range)
  const sameView = plot.content && plot.layout.uirevision === layout.uirevision
  const asked = sameView ? axes.filter(axis => plot.home[axis]) : []
  if (asked.some(axis => String(plot.home[axis]) !== String(plot.layout[axis].range))) {
    for (const axis of asked) layout[axis].range = plot.home[axis]
  }
  plot.home = Object.fromEntries(axes.map(axis => [axis, [...layout[axis].range]]))
}

// Any other way of updating a figure redraws all its points, which would make a click slow.
async function move(Plotly, plot, data) {
  const traces = [...data.keys()].filter(place => data[place].meta === MOVING)
  const frame = { traces, data: traces.map(place => ({ x: data[place].x, y: data[place].y })) }
  if (traces.length) await Plotly.animate(plot, frame, AT_ONCE)
}

// Plotly throws if a chart is changed or removed while it is being drawn, so steps take turns.
function inTurn(plot, step) {
  plot.turn = (plot.turn ?? Promise.resolve()).then(step, step)
  return plot.turn
}

function draw(plot, data, config = {}) {
  return inTurn(plot, () => drawNow(plot, data, config))
}

async function drawNow(plot, { figure, library, alt, view }, config) {
  const { data, layout } = JSON.parse(figure)
  plot.style.height = `${layout.height}px`
  plot.setAttribute("aria-label", alt)
  const Plotly = await loadPlotly(library)

  const style = getComputedStyle(plot)
  const [text, page] = ["text", "background"].map(n => style.getPropertyValue(`--st-${n}-color`))
  layout.font = { ...layout.font, color: text }
  layout.hoverlabel = { bgcolor: page, bordercolor: text, font: { color: text } }
  layout.modebar = { orientation: "v", bgcolor: page, color: "#8b95a5", activecolor: text }
  layout.template.data = { heatmap: [{ textfont: { color: text } }] }
  layout.uirevision = view

  const still = data.map(trace => (trace.meta === MOVING ? null : trace))
  const content = JSON.stringify([still, layout])
  if (content === plot.content) {
    await move(Plotly, plot, data)
  } else {
    keepZoom(plot, layout)
    plot.content = content
    await Plotly.react(plot, data, layout, { ...CONFIG, ...config })
  }

  plot.observer ??= new ResizeObserver(() => {
    const width = plot.clientWidth
    if (width && width !== plot._fullLayout.width) Plotly.relayout(plot, { autosize: true })
  })
  plot.observer.observe(plot)
  return Plotly
}

function release(plot) {
  inTurn(plot, () => {
    // If new data arrive while the script is loading, Streamlit cleans up after the first call
    // only once it has made the second. That must not wipe a chart that is still on the page.
    if (plot.isConnected) return
    plot.observer?.disconnect()
    if (plot.content) window.Plotly.purge(plot)
    delete plot.content
  })
}

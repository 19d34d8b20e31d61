// Draws a Plotly figure in place, in the page's colours. Each component's script is added to this.

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}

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
  const axes = ["xaxis", "yaxis"]
  const ranges = of => JSON.stringify(axes.map(axis => of[axis]?.range))
  const sameView = plot.content && plot.layout.uirevision === layout.uirevision
  if (sameView && plot.home !== ranges(plot.layout)) {
    JSON.parse(plot.home).forEach((range, place) => range && (layout[axes[place]].range = range))
  }
  plot.home = ranges(layout)
}

async function draw(plot, { figure, library, alt, view }, config = {}) {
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

  // Shapes and annotations redraw without the traces, which is what makes a click quick.
  const { shapes = [], annotations = [], ...frame } = layout
  const content = JSON.stringify([data, frame])
  if (content === plot.content) {
    await Plotly.relayout(plot, { shapes, annotations })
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
  plot.observer?.disconnect()
  if (plot.content) window.Plotly.purge(plot)
  delete plot.content
}

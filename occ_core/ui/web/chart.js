// A figure whose points can be clicked. Follows plot.js.

export default function ({ data, parentElement, setTriggerValue }) {
  const plot = parentElement.querySelector(".occ-plot")
  draw(plot, data).then(() => {
    if (!data.clickable || !plot.content) return
    plot.removeAllListeners("plotly_click")
    plot.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata !== undefined) setTriggerValue("click", Array.from(point.customdata))
    })
  })
  return () => release(plot)
}

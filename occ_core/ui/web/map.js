// A map that pans, zooms and recolours by itself. Follows map_layers.js.
// Places are columns and rows of the grid. `scale` is how many screen pixels one of them takes.

const SETTLE_MS = 200 // so that a run of key presses or wheel steps counts as one move
const LARGEST_SCALE = 64
const CLICK_SLACK = 5

class MapView {
  constructor(root) {
    this.root = root
    this.part = selector => root.querySelector(selector)
    this.canvas = this.part("canvas")
    this.slider = this.part(".threshold input")
    this.tiles = new WebTiles(() => this.redraw())
    this.listenToControls()
    this.listenToPointers()
    new ResizeObserver(() => this.data && this.resized()).observe(this.canvas)
  }

  update(data, tell) {
    const before = this.data ?? {}
    Object.assign(this, { data, tell, ramp: rampOf(data.colours.ramp) })
    for (const name of ["flagged", "positive", "outside"]) {
      this.root.style.setProperty(`--${name}`, data.colours[name])
    }
    this.root.style.setProperty("--ramp", `linear-gradient(90deg, ${data.colours.ramp})`)
    this.part(".credit").hidden = !data.webTiles
    if (!this.moving) {
      this.stops = data.stops
      this.slider.max = data.stops.thresholds.length - 1
      this.slider.value = data.stops.current
    }
    if (data.frame !== before.frame) this.showWhole()
    if (data.content !== before.content) this.load()
    else if (data.webTiles !== before.webTiles) this.refine()
    this.showStop()
  }

  // Talking to the server

  async fetched(address, window = "") {
    const answer = await fetch(`${address}?window=${window}&once=${Math.random()}`)
    if (!answer.ok) throw new Error(`error ${answer.status}`)
    return new Response(answer.body.pipeThrough(new DecompressionStream("gzip")))
  }

  async layerFor(window) {
    const buffer = await (await this.fetched(this.data.address, window)).arrayBuffer()
    const outside = packed(rgb(this.data.colours.outside))
    return this.data.hasPixels ? new Patch(buffer, outside) : new Points(buffer)
  }

  // Runs `get`, then `use`, unless a newer request of this name has begun meanwhile.
  async latest(name, get, use) {
    const request = (this[name] = {})
    const state = this.part(".state")
    state.textContent = "Loading…"
    try {
      const answer = await get()
      if (request !== this[name]) return
      state.textContent = ""
      use(answer)
      this.redraw()
    } catch {
      if (request === this[name]) state.textContent = "The map could not be loaded. Refresh the page."
    }
  }

  load() {
    this.overview = this.detail = this.detailRequest = null
    this.redraw()
    this.latest("overviewRequest", () => this.layerFor(), layer => {
      this.overview = layer
      this.refine()
    })
  }

  // A large scene comes thinned out, so the part on screen is fetched again in more detail.
  refine() {
    const { data, overview } = this
    const [left, top] = this.placeAt(0, 0).map(Math.floor)
    const [right, bottom] = this.placeAt(this.canvas.clientWidth, this.canvas.clientHeight).map(Math.ceil)
    const window = [left, top, right, bottom]
    if (data.webTiles) {
      const get = async () => (await this.fetched(data.webTiles.address, window)).json()
      this.latest("tilesRequest", get, tiles => this.tiles.show(tiles, data.webTiles.pattern))
    }
    if (overview?.step > 1 && overview.step * this.scale > 2) {
      this.latest("detailRequest", () => this.layerFor(window), layer => (this.detail = layer))
    } else this.detail = null
  }

  // Moving

  placeAt(x, y) {
    const { clientWidth, clientHeight } = this.canvas
    return [this.x + (x - clientWidth / 2) / this.scale, this.y + (y - clientHeight / 2) / this.scale]
  }

  get wholeScale() {
    const { canvas, data } = this
    return 0.97 * Math.min(canvas.clientWidth / data.width, canvas.clientHeight / data.height) || 1
  }

  showWhole() {
    this.moveTo(this.data.width / 2, this.data.height / 2, this.wholeScale)
    this.isWhole = true
  }

  resized() {
    if (this.isWhole) this.showWhole()
    else this.moveTo(this.x, this.y, this.scale)
  }

  moveTo(x, y, scale) {
    this.x = Math.min(Math.max(x, 0), this.data.width)
    this.y = Math.min(Math.max(y, 0), this.data.height)
    Object.assign(this, { scale, isWhole: false })
    clearTimeout(this.moveTimer)
    this.moveTimer = setTimeout(() => this.refine(), SETTLE_MS)
    this.redraw()
  }

  pan(right, down) {
    this.moveTo(this.x - right / this.scale, this.y - down / this.scale, this.scale)
  }

  zoom(factor, [x, y] = [this.x, this.y]) {
    const largest = Math.max(LARGEST_SCALE, this.wholeScale)
    const scale = Math.min(Math.max(this.scale * factor, this.wholeScale / 2), largest)
    const kept = this.scale / scale
    this.moveTo(x + (this.x - x) * kept, y + (this.y - y) * kept, scale)
  }

  listenToPointers() {
    const { canvas } = this
    const down = new Map()
    const placeOf = event => this.placeAt(event.offsetX, event.offsetY)
    let travelled = 0
    canvas.onpointerdown = event => {
      canvas.setPointerCapture(event.pointerId)
      if (!down.size) travelled = 0
      down.set(event.pointerId, [event.clientX, event.clientY])
    }
    canvas.onpointermove = event => {
      const before = down.get(event.pointerId)
      if (!before) return this.pointAt(placeOf(event))
      const now = [event.clientX, event.clientY]
      const other = [...down.values()].find(point => point !== before)
      const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1])
      down.set(event.pointerId, now)
      travelled += apart(now, before)
      if (other) this.zoom(apart(now, other) / (apart(before, other) || 1))
      else this.pan(now[0] - before[0], now[1] - before[1])
    }
    canvas.onpointerup = canvas.onpointercancel = event => down.delete(event.pointerId)
    canvas.onclick = event => travelled < CLICK_SLACK && this.choose(placeOf(event))
    canvas.ondblclick = event => this.zoom(2, placeOf(event))
    canvas.onwheel = event => {
      // The wheel scrolls the page until the user has turned to the map.
      if (!event.ctrlKey && !canvas.matches(":focus")) return
      event.preventDefault()
      this.zoom(2 ** (-Math.max(-100, Math.min(100, event.deltaY)) / 200), placeOf(event))
    }
    canvas.onkeydown = event => {
      const move = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] }[event.key]
      const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key]
      if (move) this.pan(...move)
      if (factor) this.zoom(factor)
      if (move || factor) event.preventDefault()
    }
  }

  pointAt([x, y]) {
    const layer = this.detail?.find(x, y) >= 0 ? this.detail : this.overview
    const text = layer?.describe(layer.find(x, y, 8 / this.scale))
    this.part(".pointer").textContent = text || this.data.hint
  }

  choose([x, y]) {
    if (this.data.hasPixels) return this.tell("chosen", [Math.floor(x), Math.floor(y)])
    const at = this.overview?.find(x, y, 8 / this.scale) ?? -1
    this.tell("chosen", at < 0 ? [] : [this.overview.rows[at]])
  }

  // The controls

  listenToControls() {
    const { slider } = this
    this.part("[name=in]").onclick = () => this.zoom(2)
    this.part("[name=out]").onclick = () => this.zoom(0.5)
    this.part("[name=whole]").onclick = () => this.showWhole()
    this.part(".tools").oninput = () => this.redraw()
    slider.oninput = () => {
      clearTimeout(this.sliderTimer)
      this.moving = true
      this.part("[value=flagged]").checked = true
      this.showStop()
    }
    // `change` alone would miss a drag that ends where it began, and leave it marked as moving.
    slider.onchange = slider.onpointerup = () => {
      clearTimeout(this.sliderTimer)
      this.sliderTimer = setTimeout(() => {
        if (this.moving) this.tell("threshold", this.threshold)
        this.moving = false
      }, SETTLE_MS)
    }
  }

  get threshold() {
    return this.stops.thresholds[this.slider.valueAsNumber]
  }

  showStop() {
    const stop = this.slider.valueAsNumber
    const [amount, threshold] = [this.stops.amounts[stop], +this.threshold.toPrecision(4)]
    this.part(".amount b").textContent = amount
    this.part(".amount small").textContent = this.stops.shares[stop]
    this.part("output").textContent = threshold
    this.part(".pointer").textContent = this.data.hint
    this.slider.setAttribute("aria-valuetext", `${threshold}, which flags ${amount}`)
    this.redraw()
  }

  // Drawing

  redraw() {
    cancelAnimationFrame(this.nextFrame)
    this.nextFrame = requestAnimationFrame(() => this.draw())
  }

  draw() {
    const { canvas, data, scale, detail } = this
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio]
    Object.assign(canvas, { width: width * ratio, height: height * ratio })
    const context = canvas.getContext("2d")
    const [left, top] = this.placeAt(0, 0)
    context.scale(scale * ratio, scale * ratio)
    context.translate(-left, -top)
    const look = {
      layer: this.part("[name=layer]:checked").value,
      opacity: this.part("[name=opacity]").value / 100,
      outside: this.part("[name=outside]").checked,
      threshold: this.threshold,
      range: data.range,
      ramp: this.ramp,
      flagged: packed(rgb(data.colours.flagged)),
      outsideColour: packed(rgb(data.colours.outside)),
      plain: data.colours.plain,
      webTiles: Boolean(data.webTiles),
      scale,
    }
    if (data.webTiles) this.tiles.draw(context)
    context.save()
    if (detail) {
      // The overview stays out of the detail's box, or its colours would shine through.
      context.beginPath()
      context.rect(-1e9, -1e9, 2e9, 2e9)
      context.rect(...detail.box)
      context.clip("evenodd")
    }
    this.overview?.draw(context, look)
    context.restore()
    detail?.draw(context, look)
    this.drawMarks(context)
    this.showKeys(look)
    canvas.dataset.step = (detail ?? this.overview)?.step ?? (this.overview ? 1 : "")
  }

  drawMarks(context) {
    const { data, scale } = this
    if (this.part("[name=positives]").checked) {
      context.beginPath()
      for (const [x, y] of data.positives) {
        context.moveTo(x + 2.5 / scale, y)
        context.arc(x, y, 2.5 / scale, 0, 2 * Math.PI)
      }
      Object.assign(context, { strokeStyle: "white", lineWidth: 2 / scale, fillStyle: data.colours.positive })
      context.stroke()
      context.fill()
    }
    if (!data.chosen) return
    const side = Math.max(data.hasPixels ? 1 : 0, 12 / scale)
    for (const [strokeStyle, width] of [["black", 4], ["yellow", 2]]) {
      Object.assign(context, { strokeStyle, lineWidth: width / scale })
      context.strokeRect(data.chosen[0] - side / 2, data.chosen[1] - side / 2, side, side)
    }
  }

  showKeys({ layer, range }) {
    const [legend, ruler] = [this.part(".legend"), this.part(".ruler")]
    const ends = { score: range.map(end => +end.toPrecision(3)), probability: ["0%", "100%"] }[layer]
    legend.hidden = !ends
    if (ends) [legend.firstChild.textContent, legend.lastChild.textContent] = ends
    ruler.hidden = !this.data.metres
    if (ruler.hidden) return
    const metres = this.data.metres / this.scale
    const power = 10 ** Math.floor(Math.log10(150 * metres))
    const length = power * [5, 2, 1].find(times => times * power <= 150 * metres)
    ruler.style.width = `${length / metres}px`
    ruler.textContent = length >= 1000 ? `${(length / 1000).toLocaleString("en")} km` : `${+length.toPrecision(1)} m`
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".occ-map")
  root.view ??= new MapView(root)
  root.view.update(data, setTriggerValue)
}

// What the map draws: pixels, points and web tiles. The formats are those of ui/map/payloads.py.

const [TOO_MANY_GAPS, OUTSIDE, NO_DATA] = [1, 2, 255]
const STATUS_TEXT = ["", "too many gaps", "outside what the model has seen"]

const rgb = hex => [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16))
const packed = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red

function rampOf(colours) {
  const stops = colours.map(rgb)
  return Uint32Array.from({ length: 256 }, (_, level) => {
    const place = (level / 256) * (stops.length - 1)
    const [low, share] = [Math.floor(place), place % 1]
    return packed(stops[low].map((value, part) => value + share * (stops[low + 1][part] - value)))
  })
}

function canvasOf(pixels, width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height })
  const bytes = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, 4 * width * height)
  canvas.getContext("2d").putImageData(new ImageData(bytes, width, height), 0, 0)
  return canvas
}

class Scored {
  constructor(buffer) {
    this.used = 0
    this.next = (Type, count) => {
      const part = new Type(buffer, this.used, count)
      this.used += part.byteLength
      return part
    }
  }

  readVerdicts(count) {
    this.score = this.next(Float32Array, count)
    this.percent = this.next(Uint8Array, count)
    this.status = this.next(Uint8Array, count)
  }

  // One packed colour for each pixel or point; 0 is transparent.
  colours({ layer, threshold, range: [low, high], ramp, flagged }) {
    const { score, percent, status } = this
    const [colours, cut] = [new Uint32Array(score.length), Math.fround(threshold)]
    if (layer === "none") return colours
    for (let at = 0; at < score.length; at++) {
      if (status[at] === NO_DATA || status[at] === TOO_MANY_GAPS) continue
      if (layer === "flagged") colours[at] = score[at] >= cut ? flagged : 0
      else {
        const share = layer === "score" ? (score[at] - low) / (high - low) : percent[at] / 100
        colours[at] = ramp[Math.round(255 * Math.min(1, Math.max(0, share)))]
      }
    }
    return colours
  }

  describe(at) {
    if (at < 0 || this.status[at] === NO_DATA) return ""
    if (Math.abs(this.score[at]) === Infinity) return `checked: ${this.score[at] > 0 ? "yes" : "no"}`
    const figures = [`score ${this.score[at].toPrecision(4)}`, `probability ${this.percent[at]}%`]
    return [...figures, STATUS_TEXT[this.status[at]]].filter(Boolean).join(" · ")
  }
}

// Every `step`-th pixel of a window of the scene.
class Patch extends Scored {
  constructor(buffer, outsideColour) {
    super(buffer)
    ;[this.left, this.top, this.step, this.width, this.height] = this.next(Int32Array, 5)
    const { width, height } = this
    this.picture = canvasOf(this.next(Uint32Array, width * height), width, height)
    this.readVerdicts(width * height)
    const outside = Uint32Array.from(this.status, code => (code === OUTSIDE ? outsideColour : 0))
    this.outside = canvasOf(outside, width, height)
  }

  get box() {
    return [this.left, this.top, this.width * this.step, this.height * this.step]
  }

  draw(context, look) {
    const style = JSON.stringify([look.layer, look.layer === "flagged" && look.threshold])
    if (style !== this.style) this.overlay = canvasOf(this.colours(look), this.width, this.height)
    this.style = style
    context.imageSmoothingEnabled = look.scale * this.step < 1
    if (!look.webTiles) context.drawImage(this.picture, ...this.box)
    context.globalAlpha = look.opacity
    context.drawImage(this.overlay, ...this.box)
    if (look.outside) context.drawImage(this.outside, ...this.box)
    context.globalAlpha = 1
  }

  find(x, y) {
    const [column, row] = [x - this.left, y - this.top].map(far => Math.floor(far / this.step))
    const inside = column >= 0 && column < this.width && row >= 0 && row < this.height
    return inside ? row * this.width + column : -1
  }
}

// The rows of a table with coordinates.
class Points extends Scored {
  constructor(buffer) {
    super(buffer)
    const [count] = this.next(Int32Array, 1)
    this.rows = this.next(Int32Array, count)
    this.places = this.next(Float32Array, 2 * count)
    this.readVerdicts(count)
  }

  draw(context, look) {
    const side = (this.rows.length > 5000 ? 3 : 6) / look.scale
    const byColour = new Map([[0, []]]) // the uncoloured ones go underneath
    this.colours(look).forEach((colour, at) => {
      if (look.outside && this.status[at] === OUTSIDE) colour = look.outsideColour
      if (!byColour.has(colour)) byColour.set(colour, [])
      byColour.get(colour).push(at)
    })
    for (const [colour, points] of byColour) {
      const parts = [0, 8, 16].map(shift => (colour >> shift) & 255)
      context.fillStyle = colour ? `rgb(${parts})` : look.plain
      context.globalAlpha = colour ? look.opacity : 0.5
      for (const at of points) {
        context.fillRect(this.places[2 * at] - side / 2, this.places[2 * at + 1] - side / 2, side, side)
      }
    }
    context.globalAlpha = 1
  }

  find(x, y, reach) {
    let found = -1
    for (let at = 0; at < this.rows.length; at++) {
      const distance = Math.hypot(this.places[2 * at] - x, this.places[2 * at + 1] - y)
      if (distance < reach) [found, reach] = [at, distance]
    }
    return found
  }
}

class WebTiles {
  constructor(loaded) {
    Object.assign(this, { loaded, images: new Map(), tiles: [] })
  }

  show(tiles, pattern) {
    const known = this.images
    this.images = new Map()
    this.tiles = tiles.map(tile => {
      const src = pattern.replace(/{([xyz])}/g, (_, name) => tile[name])
      // OpenStreetMap asks for a referrer. The origin alone tells it no analysis.
      const settings = { referrerPolicy: "origin", onload: this.loaded, src }
      this.images.set(src, known.get(src) ?? Object.assign(new Image(), settings))
      return { corners: tile.corners, image: this.images.get(src) }
    })
  }

  draw(context) {
    context.imageSmoothingEnabled = true
    for (const { corners, image } of this.tiles.filter(tile => tile.image.naturalWidth)) {
      const across = Math.sqrt(corners.length)
      const side = image.naturalWidth / (across - 1)
      corners.forEach(([x, y], at) => {
        const [column, row] = [at % across, Math.floor(at / across)]
        if (column === across - 1 || row === across - 1) return
        const [right, below] = [corners[at + 1], corners[at + across]]
        context.save()
        context.transform(right[0] - x, right[1] - y, below[0] - x, below[1] - y, x, y)
        // Slightly too large, so that no seam shows between the pieces.
        context.drawImage(image, column * side, row * side, side, side, 0, 0, 1.01, 1.01)
        context.restore()
      })
    }
  }
}

// Package drawing makes the demo's pictures out of flat shapes.
package drawing

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// Colour is 0xRRGGBB.
type Colour uint32

const (
	white Colour = 0xffffff
	cream Colour = 0xfff6e8
	ink   Colour = 0x463a3c
	pink  Colour = 0xf4a6a6
	steel Colour = 0xc9d1d9
	straw Colour = 0xe0c08c
)

// RGBA makes it a color.Color.
func (c Colour) RGBA() (r, g, b, a uint32) {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}.RGBA()
}

func (c Colour) towards(other Colour, share float64) (mixed Colour) {
	for shift := 0; shift < 24; shift += 8 {
		mixed |= Colour(float64(c>>shift&0xff)*(1-share)+float64(other>>shift&0xff)*share) << shift
	}
	return mixed
}

func (c Colour) darker() Colour  { return c.towards(ink, 0.22) }
func (c Colour) lighter() Colour { return c.towards(white, 0.5) }

// Subject draws one thing in its main colour.
type Subject func(*Canvas, Colour)

// Picture is a subject on a plain background.
type Picture struct {
	Subject          Subject
	Main, Background Colour
}

// Draw makes a square of this many pixels a side.
func (p Picture) Draw(side int) image.Image {
	c := &Canvas{img: image.NewRGBA(image.Rect(0, 0, side, side)), scale: float64(side) / 100}
	draw.Draw(c.img, c.img.Rect, image.NewUniform(p.Background), image.Point{}, draw.Src)
	c.dot(p.Background.towards(white, 0.45), 50, 50, 42)
	c.oval(p.Background.towards(ink, 0.1), 50, 86, 28, 3.5, 0)
	p.Subject(c, p.Main)
	return c.img
}

// Canvas is 100 units a side, from the top left.
type Canvas struct {
	img    *image.RGBA
	scale  float64
	raster vector.Rasterizer
}

// fill paints the polygon through these x, y pairs. It rasterises only their bounds, which keeps small shapes cheap.
func (c *Canvas) fill(colour Colour, xy ...float64) {
	var bounds image.Rectangle
	for i := 0; i < len(xy); i += 2 {
		x, y := int(xy[i]*c.scale), int(xy[i+1]*c.scale)
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	bounds = bounds.Intersect(c.img.Rect)
	c.raster.Reset(bounds.Dx(), bounds.Dy())
	step := c.raster.MoveTo
	for i := 0; i < len(xy); i += 2 {
		step(float32(xy[i]*c.scale)-float32(bounds.Min.X), float32(xy[i+1]*c.scale)-float32(bounds.Min.Y))
		step = c.raster.LineTo
	}
	c.raster.ClosePath()
	c.raster.Draw(c.img, bounds, image.NewUniform(colour), image.Point{})
}

// arc is part of an ellipse, clockwise from three o'clock, in degrees.
func arc(x, y, rx, ry, from, to float64) (xy []float64) {
	steps := math.Ceil((to - from) / 6)
	for i := 0.0; i <= steps; i++ {
		sin, cos := math.Sincos((from + (to-from)*i/steps) * math.Pi / 180)
		xy = append(xy, x+rx*cos, y+ry*sin)
	}
	return xy
}

func (c *Canvas) oval(colour Colour, x, y, rx, ry, tilt float64) {
	xy := arc(0, 0, rx, ry, 0, 360)
	sin, cos := math.Sincos(tilt * math.Pi / 180)
	for i := 0; i < len(xy); i += 2 {
		xy[i], xy[i+1] = x+xy[i]*cos-xy[i+1]*sin, y+xy[i]*sin+xy[i+1]*cos
	}
	c.fill(colour, xy...)
}

func (c *Canvas) dot(colour Colour, x, y, r float64) { c.oval(colour, x, y, r, r, 0) }

// box is a rectangle whose corners have the radius r.
func (c *Canvas) box(colour Colour, left, top, right, bottom, r float64) {
	xy := arc(right-r, bottom-r, r, r, 0, 90)
	xy = append(xy, arc(left+r, bottom-r, r, r, 90, 180)...)
	xy = append(xy, arc(left+r, top+r, r, r, 180, 270)...)
	c.fill(colour, append(xy, arc(right-r, top+r, r, r, 270, 360)...)...)
}

// line joins the points, with round ends.
func (c *Canvas) line(colour Colour, width float64, xy ...float64) {
	for i := 2; i < len(xy); i += 2 {
		heading, r := math.Atan2(xy[i+1]-xy[i-1], xy[i]-xy[i-2])*180/math.Pi, width/2
		c.fill(colour, append(arc(xy[i-2], xy[i-1], r, r, heading+90, heading+270), arc(xy[i], xy[i+1], r, r, heading-90, heading+90)...)...)
	}
}

// blob is a polygon with round corners.
func (c *Canvas) blob(colour Colour, xy ...float64) {
	c.fill(colour, xy...)
	c.line(colour, 4, append(xy, xy[0], xy[1])...)
}

// sides are for drawing a pair, left and right of the middle.
var sides = []float64{-1, 1}

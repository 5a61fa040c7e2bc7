package drawing

func (c *Canvas) paw(colour Colour, x, y float64) {
	c.oval(colour, x, y+3, 4.8, 3.8, 0)
	for _, side := range sides {
		c.oval(colour, x+side*2.3, y-4, 1.8, 2.4, side*10)
		c.oval(colour, x+side*6, y-0.8, 1.7, 2.2, side*30)
	}
}

func (c *Canvas) fish(colour Colour, x, y float64) {
	c.oval(colour, x-2, y, 7.5, 4.8, 0)
	c.fill(colour, x+3, y, x+10, y-4.5, x+10, y+4.5)
	c.dot(cream, x-6, y-1, 1)
}

func (c *Canvas) bone(colour Colour, x, y, size float64) {
	c.line(colour, size*0.6, x-size, y, x+size, y)
	for _, side := range sides {
		c.dot(colour, x+side*size, y-size*0.26, size*0.34)
		c.dot(colour, x+side*size, y+size*0.26, size*0.34)
	}
}

func (c *Canvas) bag(colour Colour) {
	c.blob(colour, 33, 24, 67, 24, 71, 83, 29, 83)
	c.box(colour.darker(), 30, 17, 70, 26, 2)
	c.dot(cream, 50, 50, 14)
	c.line(colour.lighter(), 2.4, 39, 71, 61, 71)
	c.line(colour.lighter(), 2.4, 43, 77, 57, 77)
}

// CatFood is a bag with a fish on it.
func CatFood(c *Canvas, colour Colour) {
	c.bag(colour)
	c.fish(colour, 50, 50)
}

// DogFood is a bag with a bone on it.
func DogFood(c *Canvas, colour Colour) {
	c.bag(colour)
	c.bone(colour, 50, 50, 7.5)
}

// Litter is a sack with a paw on it.
func Litter(c *Canvas, colour Colour) {
	c.line(colour.darker(), 3.5, arc(50, 30, 10, 10, 180, 360)...)
	c.box(colour, 25, 29, 75, 85, 8)
	c.box(cream, 25, 45, 75, 70, 0.1)
	c.paw(colour.darker(), 50, 57.5)
}

// Tin is a can with a ring pull.
func Tin(c *Canvas, colour Colour) {
	c.oval(steel.darker(), 50, 76, 27, 9, 0)
	c.oval(colour, 50, 73, 27, 9, 0)
	c.box(colour, 23, 38, 77, 73, 0.1)
	c.oval(steel.darker(), 50, 38, 27.5, 9.5, 0)
	c.oval(steel.lighter(), 50, 37.5, 24.5, 7.5, 0)
	c.line(steel.darker(), 1.5, arc(44, 37, 6, 2.6, 0, 360)...)
	c.oval(cream, 50, 64, 16, 10, 0)
	c.fish(colour, 50, 64)
}

// Jar is full of treats.
func Jar(c *Canvas, colour Colour) {
	c.box(white, 29, 28, 71, 85, 9)
	for row := range 5 {
		for column := range 4 {
			c.oval(straw.towards(0xc98a4b, float64((row+column)%3)/2), float64(37+8*column+2*(row%2)), float64(42+9*row), 4.2, 3.4, float64(50*(row+column)))
		}
	}
	c.box(colour, 32, 19, 68, 30, 3)
	c.dot(colour, 50, 58, 11.5)
	c.paw(cream, 50, 58)
}

// Wand is a stick with feathers on a string.
func Wand(c *Canvas, colour Colour) {
	c.line(straw.darker(), 2.6, 25, 83, 48, 20)
	c.line(colour.darker(), 4.6, 25, 83, 30, 69)
	c.line(ink, 0.7, arc(48, 44, 17, 24, 270, 360)...)
	c.oval(0x7cc4c0, 57, 59, 4.5, 14, 28)
	c.oval(0xf6cf5a, 73, 59, 4.5, 14, -28)
	c.oval(colour, 65, 63, 5.5, 17, 0)
	c.line(colour.lighter(), 0.8, 65, 48, 65, 74)
	c.dot(0xe9b23c, 65, 45, 3.5)
}

// Tower is for cats to climb.
func Tower(c *Canvas, colour Colour) {
	c.box(straw, 59, 24, 66, 82, 1)
	c.box(straw, 34, 42, 41, 60, 1)
	for y := 30.0; y < 80; y += 4 {
		c.line(straw.darker(), 0.6, 59.5, y+1, 65.5, y)
	}
	c.box(colour, 26, 57, 54, 82, 4)
	c.dot(colour.towards(ink, 0.6), 40, 71, 8)
	c.box(colour.darker(), 22, 80, 78, 86, 3)
	c.box(colour.darker(), 24, 39, 52, 44, 2.5)
	c.box(colour.darker(), 47, 19, 79, 26, 3.5)
	c.line(ink, 0.6, 75, 26, 75, 39)
	c.dot(0xee8488, 75, 41, 3.2)
}

// Chews are two bones.
func Chews(c *Canvas, colour Colour) {
	c.bone(colour.towards(white, 0.25), 50, 37, 18)
	c.bone(colour, 50, 69, 23)
	for x := 38.0; x < 65; x += 8 {
		c.line(colour.darker(), 1.4, x+1, 66, x-1, 72)
	}
}

// Harness is a vest with reflective bands.
func Harness(c *Canvas, colour Colour) {
	c.line(colour.darker(), 5, arc(50, 37, 17, 16, 0, 360)...)
	c.line(colour.darker(), 5, arc(50, 70, 27, 11, 0, 360)...)
	c.blob(colour, 32, 41, 50, 52, 68, 41, 60, 66, 64, 82, 36, 82, 40, 66)
	c.line(white, 2.2, 38, 51, 50, 59, 62, 51)
	c.line(white, 2.2, 41, 76, 59, 76)
	c.line(steel.darker(), 1.6, arc(50, 17, 4, 4, 0, 360)...)
}

// Bottle has a pump, and bubbles around it.
func Bottle(c *Canvas, colour Colour) {
	c.line(colour.darker(), 4, 50, 30, 50, 19, 38, 19, 36, 22)
	c.box(colour.darker(), 43, 27, 57, 36, 2)
	c.box(colour, 33, 34, 67, 85, 9)
	c.box(cream, 38, 49, 62, 74, 4)
	c.paw(colour.darker(), 50, 61.5)
	for _, bubble := range [][3]float64{{76, 38, 5}, {70, 25, 3}, {23, 55, 4}, {78, 54, 2.5}} {
		c.dot(colour.lighter(), bubble[0], bubble[1], bubble[2])
		c.dot(white, bubble[0]-bubble[2]/3, bubble[1]-bubble[2]/3, bubble[2]/3)
	}
}

// Hay is a tied sheaf.
func Hay(c *Canvas, colour Colour) {
	for i := -6; i <= 6; i++ {
		spread, shade := float64(i), colour.towards(straw, float64((i+6)%3)*0.35)
		x, y := 50+spread*4, 23+spread*spread/3.5
		c.line(shade, 2, x, y, 50+spread, 62, 50+spread*2.4, 84)
		c.oval(shade.darker(), x, y, 2, 6, spread*5)
	}
	c.box(0xe2685f, 41, 59, 59, 65, 2)
}

// Wheel is for a hamster to run in.
func Wheel(c *Canvas, colour Colour) {
	c.dot(colour, 50, 46, 29)
	c.dot(colour.lighter(), 50, 46, 24)
	rim := arc(50, 46, 25, 25, 0, 354)
	for i := 0; i < len(rim); i += 10 {
		c.line(colour, 1.2, 50, 46, rim[i], rim[i+1])
	}
	c.line(colour.darker(), 4, 50, 46, 35, 84, 65, 84, 50, 46)
	c.dot(cream, 50, 46, 4)
}

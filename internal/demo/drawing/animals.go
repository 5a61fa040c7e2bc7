package drawing

func (c *Canvas) body(coat Colour) {
	c.oval(coat, 50, 70, 18, 16, 0)
	c.oval(cream, 50, 72, 9, 12, 0)
	for _, side := range sides {
		c.oval(coat.darker(), 50+side*16, 81, 7, 5, 0)
		c.oval(coat.lighter(), 50+side*7, 83, 5.5, 4, 0)
	}
}

func (c *Canvas) face(nose Colour) {
	for _, side := range sides {
		c.dot(ink, 50+side*9.5, 42, 2.9)
		c.dot(white, 50.9+side*9.5, 41, 1)
		c.oval(pink, 50+side*15, 49, 3.2, 2, 0)
		c.line(ink, 0.8, arc(50+side*2.5, 50.5, 2.5, 2.3, 10, 170)...)
	}
	c.oval(nose, 50, 48.3, 2.8, 2, 0)
}

func (c *Canvas) prickedEars(coat Colour) {
	for _, side := range sides {
		c.blob(coat, 50+side*20, 38, 50+side*19, 17, 50+side*5, 28)
		c.fill(pink, 50+side*18, 33, 50+side*17.7, 20.5, 50+side*9, 28)
	}
}

// Cat sits with its tail up.
func Cat(c *Canvas, coat Colour) {
	c.line(coat.darker(), 6, arc(66, 68, 13, 13, -40, 90)...)
	c.body(coat)
	c.prickedEars(coat)
	c.oval(coat, 50, 43, 23, 18, 0)
	c.oval(cream, 50, 51.5, 9, 6.5, 0)
	c.line(coat.darker(), 2, 50, 27, 50, 34)
	for _, side := range sides {
		c.line(coat.darker(), 2, 50+side*5.5, 27.5, 50+side*4.5, 32)
		c.line(ink, 0.6, 50+side*19, 47, 50+side*29, 45)
		c.line(ink, 0.6, 50+side*19, 51, 50+side*28, 53)
	}
	c.face(pink.darker())
}

func (c *Canvas) puppy(coat Colour) {
	c.line(coat.darker(), 6, 66, 76, 74, 70, 77, 62)
	c.body(coat)
	c.oval(0xe2685f, 50, 60, 14, 5, 0)
	c.dot(0xf6cf5a, 50, 66, 2.6)
	c.oval(coat, 50, 42, 21, 19, 0)
	c.oval(cream, 50, 38, 3.5, 13, 0)
	c.oval(cream, 50, 52, 11.5, 8.5, 0)
	c.oval(0xee8488, 50, 55, 2.8, 3.8, 0)
	c.face(ink)
}

// Dog has ears that hang.
func Dog(c *Canvas, coat Colour) {
	c.puppy(coat)
	for _, side := range sides {
		c.oval(coat.darker(), 50+side*22, 40, 7, 15, -side*18)
	}
}

// Spitz is a dog with ears that stand.
func Spitz(c *Canvas, coat Colour) {
	c.prickedEars(coat)
	c.puppy(coat)
}

// Rabbit sits beside a carrot.
func Rabbit(c *Canvas, coat Colour) {
	c.body(coat)
	for _, side := range sides {
		c.oval(coat, 50+side*10, 21, 6, 15, side*12)
		c.oval(pink, 50+side*10, 21, 2.8, 10.5, side*12)
		c.oval(0x7fb77e, 80+side*2.5, 62, 2, 5.5, side*22)
	}
	c.oval(coat, 50, 45, 21, 16.5, 0)
	c.oval(cream, 50, 52, 8, 6, 0)
	c.face(pink.darker())
	c.blob(0xf29a4e, 78, 68, 82, 68, 79, 83)
}

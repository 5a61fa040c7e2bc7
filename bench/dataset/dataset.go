// Package dataset is the shop that every server is filled with, in no server's terms.
// Nothing in it is random.
package dataset

import (
	"slices"
	"strings"
)

// These are the same on every server.
const (
	Customers = 200
	Stock     = 1_000_000
	Password  = "a-long-bench-password" //nolint:gosec // For throw-away shops on the loopback interface.
)

// Set names products and customers by their position, from 0.
type Set struct {
	Products []Product `json:"products"`
	Orders   []Order   `json:"orders"`
	// Words are what the names are made of. None is part of another.
	Words []string `json:"-"`
}

// Product has one variant and one picture.
type Product struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Cents       int    `json:"price"`
}

// Order is paid, and has one unit on each of two lines.
type Order struct {
	Customer int    `json:"customer"`
	Products [2]int `json:"products"`
}

type vocabulary struct{ adjectives, animals, goods, sentence string }

var english = vocabulary{
	adjectives: "Organic Deluxe Classic Cozy Sturdy Natural Premium Compact Washable Travel " +
		"Gentle Playful Rustic Modern Outdoor Foldable Heated Quiet Jumbo Bamboo",
	animals:  "Dog Cat Rabbit Hamster Parrot Turtle Ferret Goldfish Puppy Kitten",
	goods:    "Food Treats Bed Collar Toy Bowl Brush Carrier Shampoo Blanket",
	sentence: "Made with care from safe materials, checked by vets and loved by animals at home. ",
}

var chinese = vocabulary{
	adjectives: "有机 豪华 经典 舒适 耐用 天然 高端 小巧 可水洗 旅行 温和 趣味 田园 现代 户外 折叠 恒温 静音 加大 竹制",
	animals:    "狗 猫 兔子 仓鼠 鹦鹉 乌龟 雪貂 金鱼 幼犬 刺猬",
	goods:      "主粮 零食 窝 项圈 玩具 碗 梳子 航空箱 香波 毛毯",
	sentence:   "选用安全材料精心制作，经过兽医检验，深受家中宠物的喜爱。",
}

// parts are what a name is made of, in its order.
func (v vocabulary) parts() [3][]string {
	return [3][]string{strings.Fields(v.adjectives), strings.Fields(v.animals), strings.Fields(v.goods)}
}

func (v vocabulary) description() string { return strings.TrimSpace(strings.Repeat(v.sentence, 3)) }

// Chinese gives 20 adjectives, 10 animals and 10 kinds of goods, and a description, for a large catalogue.
func Chinese() (parts [3][]string, description string) { return chinese.parts(), chinese.description() }

// Cents is the price of the product at a position.
func Cents(i int) int { return 199 + i*37%9800 }

// New makes 2,000 products and 2,000 orders.
func New() *Set {
	parts := english.parts()
	set := &Set{Words: slices.Concat(parts[:]...)}
	size := len(parts[0]) * len(parts[1]) * len(parts[2])
	for i := range size {
		name := parts[0][i/100] + " " + parts[1][i/10%10] + " " + parts[2][i%10]
		set.Products = append(set.Products, Product{name, english.description(), Cents(i)})
		first := (i + 1) * 7
		set.Orders = append(set.Orders, Order{i % Customers, [2]int{first % size, (first + 1001) % size}})
	}
	return set
}

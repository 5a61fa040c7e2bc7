package demo

import (
	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/platform/money"
)

type sampleStore struct {
	name, address, phone, manager string
	ordersADay                    float64
	staff                         []string
	goods                         []sampleProduct
	pets                          []samplePet
}

type sampleProduct struct {
	name, category, description string
	variants                    []sampleVariant
}

type sampleVariant struct {
	sku, name string
	price     money.Fen
	stock     int
}

type samplePet struct {
	name, breed string
	species     pet.Species
	sex         pet.Sex
	weeksOld    int
	price       money.Fen
	vaccine     string
	description string
}

const (
	food     = "主粮 Food"
	treats   = "零食 Treats"
	care     = "清洁护理 Care"
	toys     = "玩具 Toys"
	homeGear = "窝具出行 Beds and travel"

	catShot = "猫三联 FVRCP"
	dogShot = "犬四联 DHPP"
)

var (
	categories = []string{food, treats, care, toys, homeGear}
	week       = []stored.Weekday{"MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"}
)

var samples = []sampleStore{
	{
		name: "宠物之家 静安店 Pet Home Jing'an", address: "上海市静安区梧桐里 18 号", phone: "021-5555 0118",
		manager: "manager", staff: []string{"staff"}, ordersADay: 1.8,
		goods: []sampleProduct{
			{"三文鱼猫粮 Salmon Cat Food", food, "无谷配方，适合一岁以上的猫。Grain-free, for cats over one year.",
				[]sampleVariant{{"CAT-SALMON-2KG", "2 kg", 89_00, 120}, {"CAT-SALMON-5KG", "5 kg", 199_00, 45}}},
			{"幼猫奶糕 Kitten Mousse", food, "细腻易消化，断奶期可用。Soft enough for weaning.",
				[]sampleVariant{{"KITTEN-MOUSSE-12", "12 × 85 g", 72_00, 60}}},
			{"豆腐猫砂 Tofu Litter", care, "结团快，粉尘少。Clumps quickly, with little dust.",
				[]sampleVariant{{"LITTER-6L", "6 L", 29_90, 200}}},
			{"冻干鸡胸肉 Freeze-dried Chicken", treats, "只有鸡胸肉，猫狗都能吃。Nothing but chicken breast, for cats and dogs.",
				[]sampleVariant{{"CHICKEN-100G", "100 g", 35_80, 90}}},
			{"羽毛逗猫棒 Feather Wand", toys, "附两个替换头。Comes with two spare feathers.",
				[]sampleVariant{{"WAND-FEATHER", "", 15_90, 75}}},
			{"剑麻猫爬架 Sisal Climbing Tower", homeGear, "三层，高 1.4 米。Three levels, 1.4 m tall.",
				[]sampleVariant{{"TOWER-GREY", "灰色 Grey", 329_00, 6}, {"TOWER-CREAM", "米色 Cream", 329_00, 0}}},
		},
		pets: []samplePet{
			{"汤圆 Tangyuan", "英国短毛猫 British Shorthair", pet.SpeciesCat, pet.SexFemale, 14, 2800_00, catShot, "安静黏人的小猫。A quiet kitten who likes a lap."},
			{"年糕 Niangao", "布偶猫 Ragdoll", pet.SpeciesCat, pet.SexMale, 16, 4500_00, catShot, "不怕生，会用猫砂。An outgoing kitten, litter-trained."},
			{"橘子 Clementine", "中华田园猫 Domestic Shorthair", pet.SpeciesCat, pet.SexMale, 12, 300_00, catShot, "胃口很好的小橘猫。A ginger kitten with a big appetite."},
			{"芝麻 Sesame", "美国短毛猫 American Shorthair", pet.SpeciesCat, pet.SexFemale, 15, 2200_00, catShot, "喜欢追纸团。A kitten who fetches paper balls."},
			{"豆豆 Bean", "柯基 Corgi", pet.SpeciesDog, pet.SexMale, 13, 3800_00, dogShot, "已经学会坐下。Has learnt to sit."},
		},
	},
	{
		name: "宠物之家 西湖店 Pet Home West Lake", address: "杭州市西湖区桂花巷 7 号", phone: "0571-5555 0107", manager: "西湖店长",
		ordersADay: 1.1,
		goods: []sampleProduct{
			{"羊肉糙米犬粮 Lamb and Rice Dog Food", food, "适合肠胃敏感的成犬。For adult dogs with sensitive stomachs.",
				[]sampleVariant{{"DOG-LAMB-3KG", "3 kg", 118_00, 80}, {"DOG-LAMB-10KG", "10 kg", 328_00, 25}}},
			{"洁齿骨 Dental Chews", treats, "每天一根。One a day.", []sampleVariant{{"CHEW-28", "28 支 28 sticks", 49_90, 110}}},
			{"反光胸背带 Reflective Harness", homeGear, "夜间遛狗更显眼。Easy to see on night walks.",
				[]sampleVariant{{"HARNESS-S", "S", 59_00, 30}, {"HARNESS-M", "M", 69_00, 28}, {"HARNESS-L", "L", 79_00, 3}}},
			{"燕麦沐浴露 Oatmeal Shampoo", care, "无香精。Unscented.", []sampleVariant{{"SHAMPOO-500", "500 ml", 45_00, 64}}},
		},
		pets: []samplePet{
			{"麦穗 Barley", "金毛寻回犬 Golden Retriever", pet.SpeciesDog, pet.SexFemale, 12, 3200_00, dogShot, "喜欢水和网球。Loves water and tennis balls."},
			{"团子 Dango", "柴犬 Shiba Inu", pet.SpeciesDog, pet.SexMale, 18, 5200_00, dogShot, "独立，爱干净。Independent and tidy."},
		},
	},
	{
		name: "小爪屋 Little Paws", address: "成都市锦江区芙蓉街 52 号", phone: "028-5555 0152", manager: "小爪屋店长",
		ordersADay: 0.7,
		goods: []sampleProduct{
			{"提摩西草 Timothy Hay", food, "兔子和豚鼠的主食。The staple for rabbits and guinea pigs.", []sampleVariant{{"HAY-1KG", "1 kg", 32_00, 140}}},
			{"静音跑轮 Silent Wheel", toys, "直径 21 厘米。21 cm across.", []sampleVariant{{"WHEEL-21", "", 39_90, 22}}},
		},
		pets: []samplePet{
			{"棉花 Cotton", "荷兰垂耳兔 Holland Lop", pet.SpeciesOther, pet.SexFemale, 11, 380_00, "", "会自己上厕所。Uses a litter tray."},
		},
	},
}

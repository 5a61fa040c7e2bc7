package demo

import (
	"bytes"
	"context"
	"image/png"

	"github.com/pet-home/pethome/ent/pet"
	"github.com/pet-home/pethome/ent/product"
	"github.com/pet-home/pethome/internal/catalog"
	"github.com/pet-home/pethome/internal/demo/drawing"
)

const (
	peach  = 0xfde0cf
	mint   = 0xd3eee0
	sky    = 0xd5e8f7
	lilac  = 0xe6ddf5
	butter = 0xfbefc4
	rose   = 0xfadde3
)

func picture(subject drawing.Subject, main, background drawing.Colour) drawing.Picture {
	return drawing.Picture{Subject: subject, Main: main, Background: background}
}

// pictures are by the name of a product or a pet.
var pictures = map[string]drawing.Picture{
	"三文鱼猫粮 Salmon Cat Food":         picture(drawing.CatFood, 0xf08a70, sky),
	"幼猫奶糕 Kitten Mousse":            picture(drawing.Tin, 0xe88aa6, butter),
	"豆腐猫砂 Tofu Litter":              picture(drawing.Litter, 0x7cc0a4, peach),
	"冻干鸡胸肉 Freeze-dried Chicken":    picture(drawing.Jar, 0xe2785f, mint),
	"羽毛逗猫棒 Feather Wand":            picture(drawing.Wand, 0xe87f9f, lilac),
	"剑麻猫爬架 Sisal Climbing Tower":    picture(drawing.Tower, 0xa9b2c3, rose),
	"羊肉糙米犬粮 Lamb and Rice Dog Food": picture(drawing.DogFood, 0x6c9bd2, butter),
	"洁齿骨 Dental Chews":              picture(drawing.Chews, 0x86b96f, peach),
	"反光胸背带 Reflective Harness":      picture(drawing.Harness, 0xf2994e, sky),
	"燕麦沐浴露 Oatmeal Shampoo":         picture(drawing.Bottle, 0x9f8fd8, mint),
	"提摩西草 Timothy Hay":              picture(drawing.Hay, 0x8dba66, butter),
	"静音跑轮 Silent Wheel":             picture(drawing.Wheel, 0x5fb8c2, rose),
	"汤圆 Tangyuan":                   picture(drawing.Cat, 0xa3adbf, peach),
	"年糕 Niangao":                    picture(drawing.Cat, 0xe6d2bc, lilac),
	"橘子 Clementine":                 picture(drawing.Cat, 0xf4ab5e, mint),
	"芝麻 Sesame":                     picture(drawing.Cat, 0xbdbab6, butter),
	"豆豆 Bean":                       picture(drawing.Spitz, 0xeba55c, sky),
	"麦穗 Barley":                     picture(drawing.Dog, 0xedc27c, mint),
	"团子 Dango":                      picture(drawing.Spitz, 0xd98e54, rose),
	"棉花 Cotton":                     picture(drawing.Rabbit, 0xe9dccd, sky),
	strayName:                       picture(drawing.Cat, 0xb79479, sky),
}

// addPictures gives one to each sample that has none.
func (s *seeder) addPictures(manager context.Context, b *branch) error {
	goods, err := s.Catalog.DB.Product.Query().Where(product.StoreID(b.ID)).All(manager)
	if err != nil {
		return err
	}
	for _, p := range goods {
		ids, err := s.paint(manager, p.Name, len(p.Pictures))
		if ids != nil {
			_, err = s.Catalog.UpdateProduct(manager, p.ID, catalog.ProductUpdateInput{ProductDetails: catalog.ProductDetails{PictureIDs: ids}})
		}
		if !s.passes(err) {
			return err
		}
	}
	pets, err := s.Catalog.DB.Pet.Query().Where(pet.StoreID(b.ID), pet.StatusEQ(pet.StatusAvailable)).All(manager)
	for _, p := range pets {
		ids, err := s.paint(manager, p.Name, len(p.Pictures))
		if ids != nil {
			_, err = s.Catalog.UpdatePet(manager, p.ID, catalog.PetUpdateInput{PetDetails: catalog.PetDetails{PictureIDs: ids}})
		}
		if !s.passes(err) {
			return err
		}
	}
	return err
}

// paint uploads a sample's picture, unless it shows one already.
func (s *seeder) paint(manager context.Context, name string, shown int) ([]int64, error) {
	drawn, ok := pictures[name]
	if !ok || shown > 0 {
		return nil, nil
	}
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, drawn.Draw(size.pixels)); err != nil {
		return nil, err
	}
	image, err := s.Media.Upload(manager, &file)
	if err != nil {
		return nil, err
	}
	return []int64{image.ID}, nil
}

package photo

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// shrinkToSRGB fits img into the full size and converts its colours, since the profile is dropped
// with the other metadata. Converting is slow, so it comes second unless shrinking would lose the inks.
func shrinkToSRGB(img image.Image, profile []byte) image.Image {
	if _, inks := img.(*image.CMYK); inks {
		return fit(toSRGB(img, profile), fullSide)
	}
	return toSRGB(fit(img, fullSide), profile)
}

// toSRGB may change img. Like a browser, it ignores a profile that is damaged or does not suit.
func toSRGB(img image.Image, profile []byte) (converted image.Image) {
	if !countsFit(profile) {
		return img
	}
	defer func() {
		if recover() != nil { // The library indexes tags without checking their length.
			converted = img
		}
	}()
	parsed, err := icc.NewProfileReader(bytes.NewReader(profile)).ReadProfile()
	if err != nil {
		return img
	}
	converted, err = imaging.ConvertToSRGB(parsed, imaging.Relative, true, img)
	if err != nil {
		return img
	}
	return converted
}

// countsFit checks the numbers that the library allocates by before it reads what they count.
// Running out of memory cannot be recovered from.
func countsFit(profile []byte) bool {
	const table, entrySize = 132, 12
	size := int64(len(profile))
	number := func(at int64) int64 { return int64(binary.BigEndian.Uint32(profile[at:])) }
	if size < table {
		return false
	}
	end := table + number(table-4)*entrySize
	if end > size {
		return false
	}
	for entry := int64(table); entry < end; entry += entrySize {
		at, length := number(entry+4), number(entry+8)
		if at+length > size {
			return false
		}
		if length < 12 {
			continue
		}
		if kind := string(profile[at : at+4]); (kind == "curv" || kind == "mluc") && number(at+8) > length {
			return false
		}
	}
	return true
}

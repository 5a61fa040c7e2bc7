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
	const table, entrySize, maxTags = 132, 12, 100
	tags := numberAt(profile, table-4)
	if len(profile) < table || tags > maxTags {
		return false
	}
	for i := range tags {
		entry := table + i*entrySize
		at, length := numberAt(profile, entry+4), numberAt(profile, entry+8)
		if at+length > int64(len(profile)) || !tagFits(profile[at:at+length]) {
			return false
		}
	}
	return true
}

func tagFits(tag []byte) bool {
	switch string(tag[:min(4, len(tag))]) {
	case "curv":
		return numberAt(tag, 8) <= int64(len(tag))
	case "mAB ", "mBA ":
		// These hold curves, and a grid whose samples must take up some bytes.
		for at := range tag {
			if bytes.HasPrefix(tag[at:], []byte("curv")) && !tagFits(tag[at:]) {
				return false
			}
		}
		grid := numberAt(tag, 24)
		return grid == 0 || numberAt(tag, grid+16)>>24 != 0
	}
	return true
}

// numberAt is 0 past the end.
func numberAt(data []byte, at int64) int64 {
	if at+4 > int64(len(data)) {
		return 0
	}
	return int64(binary.BigEndian.Uint32(data[at:]))
}

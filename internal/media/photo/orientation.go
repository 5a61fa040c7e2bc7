package photo

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/kovidgoyal/imaging"
)

// turns undoes each EXIF orientation. The rotations are anticlockwise.
var turns = map[uint16]func(image.Image) image.Image{
	2: imaging.FlipH,
	3: imaging.Rotate180,
	4: imaging.FlipV,
	5: imaging.Transpose,
	6: imaging.Rotate270,
	7: imaging.Transverse,
	8: imaging.Rotate90,
}

func upright(img image.Image, exif []byte) image.Image {
	if turn, ok := turns[orientation(exif)]; ok {
		return turn(img)
	}
	return img
}

// orientation reads that one tag, or returns 0. A full parser would give up at damage anywhere in
// the block, and would trust the counts and offsets that it holds.
func orientation(exif []byte) uint16 {
	const orientationTag, entrySize = 0x0112, 12
	tiff := bytes.TrimPrefix(exif, []byte(exifLabel))
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return 0
	}
	entries := tiff[directory+2:]
	for left := order.Uint16(tiff[directory:]); left > 0 && len(entries) >= entrySize; left-- {
		if order.Uint16(entries) == orientationTag {
			return order.Uint16(entries[8:])
		}
		entries = entries[entrySize:]
	}
	return 0
}

package photo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	red    = color.NRGBA{R: 255, A: 255}
	green  = color.NRGBA{G: 255, A: 255}
	blue   = color.NRGBA{B: 255, A: 255}
	yellow = color.NRGBA{R: 255, G: 255, A: 255}
)

// quarters paints the top left, top right, bottom left and bottom right.
func quarters(width, height int, colours [4]color.NRGBA) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, colour := range colours {
		x, y := i%2, i/2
		area := image.Rect(x*width/2, y*height/2, (x+1)*width/2, (y+1)*height/2)
		draw.Draw(img, area, image.NewUniform(colour), image.Point{}, draw.Src)
	}
	return img
}

func plain(width, height int, c color.NRGBA) image.Image {
	return quarters(width, height, [4]color.NRGBA{c, c, c, c})
}

func bigEndian(t *testing.T, values ...any) (data []byte) {
	t.Helper()
	for _, value := range values {
		var err error
		data, err = binary.Append(data, binary.BigEndian, value)
		require.NoError(t, err)
	}
	return data
}

func length(t *testing.T, n int) []byte { return bigEndian(t, int64(n))[4:] }

// metadata is what a sample carries beside its pixels.
type metadata struct{ exif, profile []byte }

func jpegFile(t *testing.T, img image.Image, m metadata) []byte {
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}))
	segment := func(marker byte, label string, body []byte) []byte {
		return slices.Concat([]byte{0xff, marker}, length(t, 2+len(label)+len(body))[2:], []byte(label), body)
	}
	half := len(m.profile) / 2
	return slices.Insert(file.Bytes(), 2, slices.Concat(
		segment(0xe1, exifLabel, m.exif),
		segment(0xe2, "ICC_PROFILE\x00\x01\x02", m.profile[:half]),
		segment(0xe2, "ICC_PROFILE\x00\x02\x02", m.profile[half:]))...)
}

// afterPNGHeader is where the IHDR chunk ends.
const afterPNGHeader = 33

func pngChunk(t *testing.T, name string, body []byte) []byte {
	named := append([]byte(name), body...)
	return bigEndian(t, length(t, len(body)), named, crc32.ChecksumIEEE(named))
}

func pngFile(t *testing.T, img image.Image, m metadata) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, img))
	profile := bytes.NewBufferString("name\x00\x00")
	packer := zlib.NewWriter(profile)
	_, err := packer.Write(m.profile)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	return slices.Insert(file.Bytes(), afterPNGHeader,
		slices.Concat(pngChunk(t, "iCCP", profile.Bytes()), pngChunk(t, "eXIf", m.exif))...)
}

// losslessChunk is a WebP bitstream of one colour: every code has one symbol, so pixels take no bits.
func losslessChunk(width, height int, c color.NRGBA) []byte {
	stream, used := make([]byte, 16), 0
	put := func(value, bits int) {
		for bit := range bits {
			if value>>bit&1 == 1 {
				stream[used/8] |= 1 << (used % 8)
			}
			used++
		}
	}
	put(0x2f, 8)
	put(width-1, 14)
	put(height-1, 14)
	put(1, 7) // has alpha; version 0; no transform, cache or groups of codes
	for _, symbol := range []uint8{c.G, c.R, c.B, c.A, 0} {
		put(0b101, 3)
		put(int(symbol), 8)
	}
	return riffChunk("VP8L", stream)
}

func littleEndian24(values ...int) (data []byte) {
	for _, v := range values {
		data = append(data, byte(v&0xff), byte(v>>8&0xff), byte(v>>16&0xff))
	}
	return data
}

func webpFile(width, height int, chunks ...[]byte) []byte {
	header := riffChunk("VP8X", make([]byte, 4), littleEndian24(width-1, height-1))
	return riffChunk("RIFF", []byte("WEBP"), header, slices.Concat(chunks...))
}

func webpFrame(area image.Rectangle, c color.NRGBA) []byte {
	header := littleEndian24(area.Min.X/2, area.Min.Y/2, area.Dx()-1, area.Dy()-1, 100)
	return riffChunk("ANMF", header, []byte{0}, losslessChunk(area.Dx(), area.Dy(), c))
}

func exifBlock(t *testing.T, orientation uint16) []byte {
	return bigEndian(t, []byte("MM\x00*"), uint32(8), []uint16{1, 0x0112, 3, 0, 1, orientation, 0}, uint32(0))
}

// swappedProfile is an ICC profile like sRGB, whose first channel is blue and whose third is red.
func swappedProfile(t *testing.T) []byte {
	xyz := func(x, y, z int32) []byte { return bigEndian(t, []byte("XYZ "), []int32{0, x, y, z}) }
	gamma := bigEndian(t, []byte("curv"), []uint32{0, 1}, []uint16{0x0233, 0})
	white := xyz(0xf6d6, 0x10000, 0xd32d)
	names := []string{"rXYZ", "gXYZ", "bXYZ", "wtpt", "rTRC", "gTRC", "bTRC"}
	tags := [][]byte{xyz(0x24a0, 0x0f84, 0xb6cf), xyz(0x6299, 0xb785, 0x18da), xyz(0x6fa2, 0x38f5, 0x0390), white, gamma, gamma, gamma}

	profile := make([]byte, 128)
	copy(profile[8:], "\x02\x10\x00\x00mntrRGB XYZ ")
	copy(profile[36:], "acsp")
	copy(profile[68:], white[8:])
	profile = append(profile, length(t, len(tags))...)
	at := len(profile) + 12*len(tags)
	for i, tag := range tags {
		profile = slices.Concat(profile, []byte(names[i]), length(t, at), length(t, len(tag)))
		at += len(tag)
	}
	return slices.Concat(profile, slices.Concat(tags...))
}

package photo

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

func prepare(t *testing.T, file []byte) (photo *Photo, full, thumbnail image.Image) {
	t.Helper()
	photo, err := Prepare(t.Context(), bytes.NewReader(file))
	require.NoError(t, err)
	decode := func(data []byte) image.Image {
		img, format, err := image.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		require.Equal(t, photo.Extension, map[string]string{"jpeg": ".jpg", "png": ".png"}[format])
		return img
	}
	full, thumbnail = decode(photo.Full), decode(photo.Thumbnail)
	require.Equal(t, full.Bounds().Size(), image.Pt(photo.Width, photo.Height))
	return photo, full, thumbnail
}

func assertQuarters(t *testing.T, img image.Image, want ...color.NRGBA) {
	t.Helper()
	for i := range 4 {
		x, y := (1+i%2*2)*img.Bounds().Dx()/4, (1+i/2*2)*img.Bounds().Dy()/4
		got, _ := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
		w := want[i%len(want)]
		assert.InDeltaSlice(t, []uint8{w.R, w.G, w.B, w.A}, []uint8{got.R, got.G, got.B, got.A}, 10, "quarter %d", i)
	}
}

func assertRefused(t *testing.T, file []byte, code apperr.Code) {
	t.Helper()
	_, err := Prepare(t.Context(), bytes.NewReader(file))
	require.True(t, apperr.Is(err, code), "got %v", err)
	assert.Equal(t, []string{"file"}, apperr.Of(err).Field)
}

// tagged makes a red picture of 64 by 32 in each format that carries metadata.
func tagged(t *testing.T, m metadata) map[string][]byte {
	return map[string][]byte{
		"jpeg": jpegFile(t, plain(64, 32, red), m),
		"png":  pngFile(t, plain(64, 32, red), m),
		"webp": webpFile(64, 32, riffChunk("ICCP", m.profile), losslessChunk(64, 32, red), riffChunk("EXIF", m.exif)),
	}
}

func TestPrepare_FitsWithoutEnlarging(t *testing.T) {
	for _, c := range []struct{ in, full, thumbnail image.Point }{
		{image.Pt(1, 1), image.Pt(1, 1), image.Pt(1, 1)},
		{image.Pt(400, 800), image.Pt(400, 800), image.Pt(160, 320)},
		{image.Pt(2560, 400), image.Pt(2048, 320), image.Pt(320, 50)},
		{image.Pt(1, 9000), image.Pt(1, 2048), image.Pt(1, 320)},
		{image.Pt(100_000, 1), image.Pt(2048, 1), image.Pt(320, 1)},
	} {
		photo, full, thumbnail := prepare(t, pngFile(t, plain(c.in.X, c.in.Y, blue), metadata{}))
		assert.Equal(t, ".jpg", photo.Extension)
		assert.Equal(t, c.full, full.Bounds().Size())
		assert.Equal(t, c.thumbnail, thumbnail.Bounds().Size())
		assertQuarters(t, thumbnail, blue)
	}
}

func TestPrepare_TurnsEveryOrientationUpright(t *testing.T) {
	for orientation, stored := range map[uint16][4]color.NRGBA{
		1: {red, green, blue, yellow}, 2: {green, red, yellow, blue},
		3: {yellow, blue, green, red}, 4: {blue, yellow, red, green},
		5: {red, blue, green, yellow}, 6: {green, yellow, red, blue},
		7: {yellow, green, blue, red}, 8: {blue, red, yellow, green},
	} {
		t.Run(fmt.Sprint(orientation), func(t *testing.T) {
			img := quarters(128, 64, stored)
			if orientation >= 5 {
				img = quarters(64, 128, stored)
			}
			_, full, thumbnail := prepare(t, jpegFile(t, img, metadata{exif: exifBlock(t, orientation)}))
			assert.Equal(t, image.Pt(128, 64), full.Bounds().Size())
			assertQuarters(t, full, red, green, blue, yellow)
			assertQuarters(t, thumbnail, red, green, blue, yellow)
		})
	}
}

func TestPrepare_AppliesMetadataAndDropsIt(t *testing.T) {
	const location = "31.23N 121.47E"
	littleEndianTurn := "II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00"
	for format, file := range tagged(t, metadata{[]byte(littleEndianTurn + location), swappedProfile(t)}) {
		t.Run(format, func(t *testing.T) {
			photo, full, _ := prepare(t, append(file, location...))
			assert.Equal(t, image.Pt(32, 64), full.Bounds().Size())
			assertQuarters(t, full, blue)
			for _, trace := range []string{location, "Exif", "acsp"} {
				assert.NotContains(t, string(photo.Full)+string(photo.Thumbnail), trace)
			}
		})
	}
}

func TestPrepare_IgnoresDamagedMetadata(t *testing.T) {
	huge := func(block []byte, at int) []byte { return slices.Replace(block, at, at+4, 0xff, 0xff, 0xff, 0xf0) }
	for damage, m := range map[string]metadata{
		"noise":      {bytes.Repeat([]byte("noise"), 50), bytes.Repeat([]byte("noise"), 50)},
		"cut short":  {exifBlock(t, 6)[:15], swappedProfile(t)[:200]},
		"huge count": {huge(exifBlock(t, 6), 4), huge(swappedProfile(t), 128)},
		"huge tag":   {exifBlock(t, 9), huge(swappedProfile(t), 140)},
		"huge curve": {nil, huge(swappedProfile(t), len(swappedProfile(t))-8)},
		"wrong tag":  {nil, bytes.ReplaceAll(swappedProfile(t), []byte("XYZ \x00\x00\x00\x00"), []byte("sf32\x00\x00\x00\x00"))},
	} {
		for format, file := range tagged(t, m) {
			t.Run(damage+"/"+format, func(t *testing.T) {
				_, full, _ := prepare(t, file)
				assert.Equal(t, image.Pt(64, 32), full.Bounds().Size())
				assertQuarters(t, full, red)
			})
		}
	}
	wrongChecksum := tagged(t, metadata{profile: swappedProfile(t)})["png"]
	wrongChecksum[afterPNGHeader+20]++
	prepare(t, wrongChecksum)
}

func TestTagFits_RefusesNestedCountsThatTakeNoBytes(t *testing.T) {
	lookup := func(grid uint32, body ...any) []byte {
		return slices.Concat(bigEndian(t, []byte("mAB "), [5]uint32{}, grid, uint32(0)), bigEndian(t, body...))
	}
	assert.True(t, tagFits(lookup(32, [16]byte{2, 2, 2}, [4]byte{1}, []byte("curv"), [2]uint32{})))
	assert.False(t, tagFits(lookup(32, [16]byte{255, 255, 255, 255}, [4]byte{0})))
	assert.False(t, tagFits(lookup(0, []byte("curv"), [2]uint32{0, 1 << 31})))
}

func TestPrepare_KeepsTransparency(t *testing.T) {
	colours := [4]color.NRGBA{red, {}, {G: 255, A: 128}, blue}
	photo, full, thumbnail := prepare(t, pngFile(t, quarters(640, 64, colours), metadata{}))
	assert.Equal(t, ".png", photo.Extension)
	assertQuarters(t, full, colours[:]...)
	assertQuarters(t, thumbnail, colours[:]...)
}

func TestPrepare_ReadsOnlyTheFirstFrame(t *testing.T) {
	whole, right := image.Rect(0, 0, 64, 32), image.Rect(32, 0, 64, 32)
	var animation bytes.Buffer
	require.NoError(t, gif.EncodeAll(&animation, &gif.GIF{
		Image:  []*image.Paletted{image.NewPaletted(right, color.Palette{red}), image.NewPaletted(whole, color.Palette{blue})},
		Delay:  []int{10, 10},
		Config: image.Config{Width: 64, Height: 32},
	}))
	// Each second frame is broken, so decoding it would fail.
	for _, file := range [][]byte{
		animation.Bytes()[:animation.Len()-10],
		webpFile(64, 32, webpFrame(right, red), riffChunk("ANMF", []byte("broken"))),
	} {
		_, full, _ := prepare(t, file)
		assert.Equal(t, whole, full.Bounds())
		assertQuarters(t, full, color.NRGBA{}, red)
	}
}

func TestWidenRange_RestoresBlackWhiteAndColour(t *testing.T) {
	img := image.NewYCbCr(image.Rect(0, 0, 2, 2), image.YCbCrSubsampleRatio444)
	img.Y, img.Cb, img.Cr = []byte{16, 235, 81, 41}, []byte{128, 128, 90, 240}, []byte{128, 128, 240, 110}
	widenRange(img)
	assertQuarters(t, img, color.NRGBA{A: 255}, color.NRGBA{R: 255, G: 255, B: 255, A: 255}, red, blue)
}

func TestPrepare_RefusesPastTheLimits(t *testing.T) {
	small := pngFile(t, plain(8, 8, red), metadata{})
	padded := slices.Concat(small, make([]byte, MaxBytes-len(small)))
	prepare(t, padded)
	assertRefused(t, append(padded, 0), apperr.TooLarge)

	// These have no pixels to decode, so only their headers can have been read.
	header := pngChunk(t, "IHDR", bigEndian(t, []uint32{10_000, 5_001}, [5]byte{8, 2}))
	assertRefused(t, append([]byte(pngSignature), header...), apperr.TooLarge)
	assertRefused(t, []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), apperr.TooLarge)
	assertRefused(t, webpFile(10_000, 5_001), apperr.TooLarge)
}

func TestPrepare_RefusesWhatIsNotAPicture(t *testing.T) {
	var bitmap bytes.Buffer
	require.NoError(t, bmp.Encode(&bitmap, plain(8, 8, red)))
	files := map[string][]byte{
		"empty":               nil,
		"svg":                 []byte("<svg/>"),
		"registered format":   bitmap.Bytes(),
		"frame beyond canvas": webpFile(8, 8, webpFrame(image.Rect(0, 0, 16_000, 16_000), red)),
	}
	for format, file := range tagged(t, metadata{}) {
		files[format+" cut short"] = file[:len(file)-20]
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) { assertRefused(t, file, apperr.InvalidInput) })
	}
}

func TestPrepare_ABrokenUploadIsAFault(t *testing.T) {
	_, err := Prepare(t.Context(), iotest.ErrReader(io.ErrClosedPipe))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestPrepare_WaitsForItsTurn(t *testing.T) {
	for range cap(decoding) {
		decoding <- struct{}{}
		t.Cleanup(func() { <-decoding })
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := Prepare(ctx, bytes.NewReader(tagged(t, metadata{})["png"]))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

package photo

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

func FuzzPrepare_GivesAPictureOrARefusal(f *testing.F) {
	const turned = "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	var asPNG, asJPEG, asGIF bytes.Buffer
	require.NoError(f, png.Encode(&asPNG, plain(4, 2, red)))
	require.NoError(f, jpeg.Encode(&asJPEG, plain(4, 2, red), nil))
	require.NoError(f, gif.Encode(&asGIF, plain(4, 2, red), nil))
	f.Add(asPNG.Bytes())
	f.Add(asGIF.Bytes())
	f.Add(slices.Concat([]byte("\xff\xd8\xff\xe1\x00\x22"+exifLabel+turned), asJPEG.Bytes()[2:]))
	f.Add(webpFile(4, 2, riffChunk("ICCP", make([]byte, 132)), losslessChunk(4, 2, red), riffChunk("EXIF", []byte(turned))))
	f.Add(webpFile(8, 8, webpFrame(image.Rect(2, 2, 6, 6), red)))
	f.Fuzz(func(t *testing.T, file []byte) {
		if src, err := open(file); err == nil && src.canvas.Dx()*src.canvas.Dy() > 1<<16 {
			t.Skip("a large picture takes long, and reaches no more of the parsers")
		}
		photo, err := Prepare(t.Context(), bytes.NewReader(file))
		if err != nil {
			require.NotNil(t, apperr.Of(err), "%v", err)
			return
		}
		config, _, err := image.DecodeConfig(bytes.NewReader(photo.Full))
		require.NoError(t, err)
		require.Equal(t, image.Pt(photo.Width, photo.Height), image.Pt(config.Width, config.Height))
	})
}

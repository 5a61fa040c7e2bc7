// Package photo turns an untrusted upload into pictures that are safe to serve.
package photo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"

	"github.com/kovidgoyal/imaging"

	"github.com/pet-home/pethome/internal/platform/apperr"
)

// The limits on an upload.
const (
	MaxBytes  = 5 << 20
	MaxPixels = 50_000_000
)

const (
	fullSide      = 2048
	thumbnailSide = 320
	jpegQuality   = 85
)

var (
	errTooManyBytes = apperr.New(apperr.TooLarge,
		"A picture can be at most %d MB.", "图片不能超过 %d MB。", MaxBytes>>20).At("file")
	errTooManyPixels = apperr.New(apperr.TooLarge,
		"A picture can have at most %d pixels.", "图片不能超过 %d 像素。", MaxPixels).At("file")
	errUnreadable = apperr.Invalid("file",
		"This is not a readable JPEG, PNG, WebP or GIF picture.", "无法读取该图片，仅支持 JPEG、PNG、WebP 和 GIF。")
)

// decoding bounds the pictures in memory: a small file can unpack to hundreds of megabytes.
var decoding = make(chan struct{}, min(runtime.GOMAXPROCS(0), 2))

// Photo is an upright sRGB picture without metadata, in two sizes.
type Photo struct {
	Full, Thumbnail []byte
	// Extension is ".png" when the picture has transparency, and ".jpg" otherwise.
	Extension string
	// Width and Height are those of Full.
	Width, Height int
}

// Prepare reads a JPEG, PNG, WebP or GIF, told apart by content, and keeps the first frame of an
// animation. It refuses with TooLarge past a limit, and with InvalidInput what it cannot read.
func Prepare(ctx context.Context, upload io.Reader) (*Photo, error) {
	data, err := io.ReadAll(io.LimitReader(upload, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read upload: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, errTooManyBytes
	}
	src, err := open(data)
	if err != nil {
		return nil, errUnreadable
	}
	if int64(src.canvas.Dx())*int64(src.canvas.Dy()) > MaxPixels {
		return nil, errTooManyPixels
	}

	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	img, err := src.firstFrame(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, errUnreadable
	}
	return encode(upright(shrinkToSRGB(img, src.profile), src.exif))
}

func encode(full image.Image) (*Photo, error) {
	photo := &Photo{Extension: ".png", Width: full.Bounds().Dx(), Height: full.Bounds().Dy()}
	write := png.Encode
	if imaging.IsOpaque(full) {
		photo.Extension = ".jpg"
		write = func(w io.Writer, img image.Image) error {
			return jpeg.Encode(w, img, &jpeg.Options{Quality: jpegQuality})
		}
	}
	var large, small bytes.Buffer
	if err := errors.Join(write(&large, full), write(&small, fit(full, thumbnailSide))); err != nil {
		return nil, fmt.Errorf("encode picture: %w", err)
	}
	photo.Full, photo.Thumbnail = large.Bytes(), small.Bytes()
	return photo, nil
}

// fit returns a copy of img that is at most side pixels wide and high.
func fit(img image.Image, side int) *image.NRGBA {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	longest := max(width, height)
	if longest <= side {
		return imaging.Clone(img)
	}
	filter := imaging.CatmullRom
	if longest > 1<<16 {
		// A filter's weights grow with the side, to gigabytes for a strip one pixel high.
		filter = imaging.NearestNeighbor
	}
	scale := func(length int) int { return max(1, (length*side+longest/2)/longest) }
	return imaging.AsNRGBA(imaging.Resize(img, scale(width), scale(height), filter))
}

package photo

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"time"
)

// decodeTimeout ends a file that is made to be slow, such as a JPEG with thousands of scans.
const decodeTimeout = 30 * time.Second

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	exifLabel    = "Exif\x00\x00"
)

var errMalformed = errors.New("malformed picture")

// source is an upload whose headers have been read, and whose pixels have not.
type source struct {
	data   []byte
	decode func(io.Reader) (image.Image, error)
	canvas image.Rectangle
	// offset places the first frame, which in an animation may cover only part of the canvas.
	offset image.Point
	// exif and profile are empty when the file has none, and may be damaged.
	exif, profile []byte
}

// open picks the decoder itself, because image.Decode takes any format that an import registered.
func open(data []byte) (*source, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xd8\xff")):
		return openJPEG(data)
	case bytes.HasPrefix(data, []byte(pngSignature)):
		return openPNG(data)
	case bytes.HasPrefix(data, []byte("GIF8")):
		return (&source{data: data, decode: gif.Decode}).measure(gif.DecodeConfig)
	case len(data) > 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP":
		return openWebP(data)
	}
	return nil, errMalformed
}

func (s *source) measure(decodeConfig func(io.Reader) (image.Config, error)) (*source, error) {
	config, err := decodeConfig(bytes.NewReader(s.data))
	if err != nil {
		return nil, err
	}
	s.canvas = image.Rect(0, 0, config.Width, config.Height)
	return s, nil
}

func (s *source) firstFrame(ctx context.Context) (image.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, decodeTimeout)
	defer cancel()
	frame, err := s.decode(contextReader{ctx, bytes.NewReader(s.data)})
	if err != nil {
		return nil, err
	}
	place := frame.Bounds().Add(s.offset)
	if place.Empty() {
		return nil, errMalformed
	}
	if place == s.canvas {
		return frame, nil
	}
	canvas := image.NewRGBA(s.canvas)
	draw.Draw(canvas, place, frame, frame.Bounds().Min, draw.Src)
	return canvas, nil
}

// contextReader is the only way to interrupt a decoder.
type contextReader struct {
	ctx context.Context
	r   io.Reader
}

func (c contextReader) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}

func openJPEG(data []byte) (*source, error) {
	const app1, app2, startOfScan = 0xe1, 0xe2, 0xda
	src := &source{data: data, decode: jpeg.Decode}
	for rest := data[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		if rest[1] == 0xff { // padding
			rest = rest[1:]
			continue
		}
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		marker, body := rest[1], rest[4:end]
		if marker == app1 && src.exif == nil && bytes.HasPrefix(body, []byte(exifLabel)) {
			src.exif = body
		}
		// A long profile comes in parts, each after its number and their count.
		if part, ok := bytes.CutPrefix(body, []byte("ICC_PROFILE\x00")); marker == app2 && ok && len(part) > 2 {
			src.profile = append(src.profile, part[2:]...)
		}
		rest = rest[end:]
	}
	return src.measure(jpeg.DecodeConfig)
}

// openPNG hides the metadata from the decoder, which would refuse the file for a wrong checksum there.
func openPNG(data []byte) (*source, error) {
	const framing = 12 // length, name and checksum
	src := &source{data: []byte(pngSignature), decode: png.Decode}
	for rest := data[len(pngSignature):]; len(rest) >= framing; {
		end := framing + int64(binary.BigEndian.Uint32(rest))
		if end > int64(len(rest)) {
			break
		}
		switch body := rest[8 : end-4]; string(rest[4:8]) {
		case "eXIf":
			src.exif = body
		case "iCCP":
			src.profile = body
		case "IHDR", "PLTE", "tRNS", "IDAT", "IEND":
			src.data = append(src.data, rest[:end]...)
		}
		rest = rest[end:]
	}
	src.profile = inflateProfile(src.profile)
	return src.measure(png.DecodeConfig)
}

// inflateProfile unpacks an iCCP chunk: a name, two zeros and the zlib stream.
func inflateProfile(chunk []byte) []byte {
	_, packed, _ := bytes.Cut(chunk, []byte{0, 0})
	r, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	profile, err := io.ReadAll(io.LimitReader(r, MaxBytes))
	if err != nil {
		return nil
	}
	return profile
}

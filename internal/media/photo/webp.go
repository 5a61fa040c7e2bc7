package photo

import (
	"encoding/binary"
	"image"
	"io"
	"iter"
	"slices"

	"golang.org/x/image/webp"
)

const (
	webpHeaderSize  = 10 // VP8X: flags, then the canvas's size
	frameHeaderSize = 16 // ANMF: offset, size, duration and flags
)

// openWebP finds the metadata, and makes a still of an animation, which the decoder cannot read.
func openWebP(data []byte) (*source, error) {
	src, err := (&source{data: data, decode: decodeWebP}).measure(webp.DecodeConfig)
	if err != nil {
		return nil, err
	}
	var frame []byte
	for name, body := range riffChunks(data[12:]) {
		switch {
		case name == "EXIF":
			src.exif = body
		case name == "ICCP":
			src.profile = body
		case name == "ANMF" && frame == nil:
			frame = body
		}
	}
	if frame == nil {
		return src, nil
	}
	if len(frame) < frameHeaderSize {
		return nil, errMalformed
	}
	src.offset = image.Pt(2*uint24(frame), 2*uint24(frame[3:]))
	// Only the canvas is checked against the pixel limit.
	if !image.Rect(0, 0, uint24(frame[6:])+1, uint24(frame[9:])+1).Add(src.offset).In(src.canvas) {
		return nil, errMalformed
	}
	src.data = stillOf(frame)
	return src, nil
}

// stillOf wraps the body of an ANMF chunk as a file of its own.
func stillOf(frame []byte) []byte {
	const hasAlpha = 1 << 4
	header, pixels := make([]byte, webpHeaderSize), frame[frameHeaderSize:]
	copy(header[4:], frame[6:12])
	for name := range riffChunks(pixels) {
		if name == "ALPH" {
			header[0] = hasAlpha
		}
	}
	return riffChunk("RIFF", []byte("WEBP"), riffChunk("VP8X", header), pixels)
}

// decodeWebP corrects the levels of a lossy picture. It uses video's narrow range, which Go reads
// as JPEG's full range, so that black and white would both come out greyish.
func decodeWebP(r io.Reader) (image.Image, error) {
	img, err := webp.Decode(r)
	switch lossy := img.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return img, err
}

func widenRange(img *image.YCbCr) {
	stretch := func(plane []byte, from, to, span float64) {
		var table [256]byte
		for level := range table {
			table[level] = byte(min(max((float64(level)-from)*255/span+to+0.5, 0), 255))
		}
		for i, level := range plane {
			plane[i] = table[level]
		}
	}
	stretch(img.Y, 16, 0, 219)
	stretch(img.Cb, 128, 128, 224)
	stretch(img.Cr, 128, 128, 224)
}

// riffChunks yields names and bodies, up to the first chunk that is cut short.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := data; len(rest) >= 8; {
			end, size := 8+int64(binary.LittleEndian.Uint32(rest[4:])), int64(len(rest))
			if end > size || !yield(string(rest[:4]), rest[8:end]) {
				return
			}
			rest = rest[min(end+end%2, size):]
		}
	}
}

func riffChunk(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(body))) //nolint:gosec // An upload is far below 4 GB.
	return slices.Concat([]byte(name), size, body, make([]byte, len(body)%2))
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

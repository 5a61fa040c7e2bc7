// Package media stores uploaded pictures and serves them.
package media

import (
	"context"
	"crypto/rand"
	"io"
	"slices"
	"strings"

	"github.com/pet-home/pethome/ent"
	"github.com/pet-home/pethome/ent/picture"
	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/internal/media/photo"
	"github.com/pet-home/pethome/internal/platform"
	"github.com/pet-home/pethome/internal/platform/apperr"
	"github.com/pet-home/pethome/internal/platform/authz"
	"github.com/pet-home/pethome/internal/platform/db"
	"github.com/pet-home/pethome/internal/platform/input"
)

// Path is where pictures are served.
const Path = "/media/"

const (
	maxPerItem      = 12
	thumbnailPrefix = "thumb-"
	privateMark     = "private-"
)

// Service keeps pictures.
type Service struct {
	*platform.Platform
	Files   Files
	baseURL string
}

// New makes the service. Links to pictures start with publicURL.
func New(p *platform.Platform, files Files, publicURL string) *Service {
	s := &Service{p, files, publicURL + Path}
	p.Jobs.Every("prune unused uploads", pruneInterval, s.prune)
	return s
}

// Upload stores a picture for the caller, under a name that cannot be guessed.
func (s *Service) Upload(ctx context.Context, file io.Reader) (*stored.Image, error) {
	return s.upload(ctx, file, "", authz.UserID(ctx))
}

// UploadPrivate stores a picture that only short-lived links lead to, and that nobody can attach.
func (s *Service) UploadPrivate(ctx context.Context, file io.Reader) (*stored.Image, error) {
	return s.upload(ctx, file, privateMark, 0)
}

func (s *Service) upload(ctx context.Context, file io.Reader, mark string, ownerID int64) (*stored.Image, error) {
	prepared, err := photo.Prepare(ctx, file)
	if err != nil {
		return nil, err
	}
	image := stored.Image{File: mark + strings.ToLower(rand.Text()) + prepared.Extension, Width: prepared.Width, Height: prepared.Height}
	// The row comes first, so that whatever a failure leaves behind is found and pruned.
	err = s.DB.Tx(ctx, func(ctx context.Context, tx *db.Tx) error {
		image.ID = tx.NewID()
		return tx.Picture.Create().SetID(image.ID).SetOwnerID(ownerID).SetImage(image).SetCreatedAt(tx.Now()).Exec(ctx)
	})
	if err != nil {
		return nil, err
	}
	if err := s.Files.Put(ctx, image.File, prepared.Full); err != nil {
		return nil, err
	}
	if err := s.Files.Put(ctx, thumbnailPrefix+image.File, prepared.Thumbnail); err != nil {
		return nil, err
	}
	return &image, nil
}

// Attach returns the pictures for a row to show. Each must be the caller's own upload, or one that
// the row shows already. Nil ids leave the pictures as they are.
func (s *Service) Attach(ctx context.Context, tx *db.Tx, ids []int64, shown []stored.Image) ([]stored.Image, error) {
	const field = "pictureIds"
	if ids == nil {
		return shown, nil
	}
	var check input.Check
	if check.Count(field, len(ids), 0, maxPerItem); check.Err() != nil {
		return nil, check.Err()
	}
	// The lock keeps them from being pruned before they are marked.
	own, err := tx.Picture.Query().Where(picture.IDIn(ids...), picture.OwnerID(authz.UserID(ctx)), db.ForUpdate).All(ctx)
	if err != nil {
		return nil, err
	}
	allowed := slices.Concat(shown, db.Map(own, func(p *ent.Picture) stored.Image { return p.Image }))
	images := make([]stored.Image, len(ids))
	for i, id := range ids {
		at := slices.IndexFunc(allowed, func(image stored.Image) bool { return image.ID == id })
		if at < 0 {
			return nil, apperr.Missing("picture", "图片").At(field, i)
		}
		images[i] = allowed[at]
	}
	return images, MarkUsed(ctx, tx, ids)
}

// MarkUsed tells uploads that something shows from those that were left behind.
func MarkUsed(ctx context.Context, tx *db.Tx, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	return tx.Picture.Update().Where(picture.IDIn(ids...), picture.Used(false)).SetUsed(true).Exec(ctx)
}

package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pet-home/pethome/ent/schema/stored"
	"github.com/pet-home/pethome/graph/generated"
	"github.com/pet-home/pethome/graph/internal/model"
)

func (r mutation) PictureUpload(ctx context.Context, file graphql.Upload) (*model.ImagePayload, error) {
	return payload(r.s.Media.Upload(ctx, file.File))
}

type imageFields root

func (r root) Image() generated.ImageResolver { return imageFields(r) }

func (r imageFields) URL(ctx context.Context, image *stored.Image) (string, error) {
	return r.s.Media.URL(ctx, image), nil
}

func (r imageFields) ThumbnailURL(ctx context.Context, image *stored.Image) (string, error) {
	return r.s.Media.ThumbnailURL(ctx, image), nil
}

func cover(pictures []stored.Image) (*stored.Image, error) {
	if len(pictures) == 0 {
		return nil, nil
	}
	return &pictures[0], nil
}

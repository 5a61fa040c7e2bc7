package app

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/pet-home/pethome/internal/media"
	"github.com/pet-home/pethome/internal/media/bucket"
)

// S3Settings put the uploads in a bucket.
type S3Settings struct {
	S3URL         string `name:"s3-url" env:"PETHOME_S3_URL" placeholder:"URL" help:"https://host/bucket, or with /folder after it. Uploads go in the data folder unless this is set."`
	S3Region      string `name:"s3-region" env:"PETHOME_S3_REGION" placeholder:"REGION" help:"The bucket's region. The service is asked unless this is set."`
	S3AccessKey   string `name:"s3-access-key" env:"PETHOME_S3_ACCESS_KEY" placeholder:"ID" help:"The id of a key that can read, write and delete in the bucket."`
	S3SecretKey   string `name:"s3-secret-key" env:"PETHOME_S3_SECRET_KEY" placeholder:"SECRET" help:"That key's secret."`
	S3VirtualHost bool   `name:"s3-virtual-host" env:"PETHOME_S3_VIRTUAL_HOST" help:"Call bucket.host, for a service that does not take host/bucket."`
}

func (s *Settings) files() (media.Files, error) {
	if s.S3Settings == (S3Settings{}) {
		return media.Folder(filepath.Join(s.DataDir, "uploads")), nil
	}
	if s.S3URL == "" || s.S3AccessKey == "" || s.S3SecretKey == "" {
		return nil, errors.New("a bucket needs all of PETHOME_S3_URL, PETHOME_S3_ACCESS_KEY and PETHOME_S3_SECRET_KEY")
	}
	files, err := bucket.New(bucket.Config{URL: s.S3URL, Region: s.S3Region, AccessKey: s.S3AccessKey, SecretKey: s.S3SecretKey, VirtualHost: s.S3VirtualHost})
	if err != nil {
		return nil, fmt.Errorf("PETHOME_S3_URL: %w", err)
	}
	return files, nil
}

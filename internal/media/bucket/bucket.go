// Package bucket keeps uploads in S3, or in a service that speaks its protocol.
package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/sony/gobreaker/v2"
)

const (
	callTimeout = 20 * time.Second
	// A file is read as fast as the browser takes it.
	readTimeout = 3 * time.Minute
	attempts    = 2
	// After several failures in a row, calls fail at once for this long.
	rest = 5 * time.Second
)

// Config names a bucket. These keys are the only credentials: none are sought in the environment or on the network.
type Config struct {
	// URL is https://host/bucket, or https://host/bucket/folder.
	URL, Region          string
	AccessKey, SecretKey string
	// VirtualHost puts the bucket's name in the host of each request, where that is not detected.
	VirtualHost bool
}

// Bucket implements media.Files.
type Bucket struct {
	client       *minio.Client
	name, folder string
	breaker      *gobreaker.CircuitBreaker[struct{}]
}

// New makes a client, and calls nobody.
func New(config Config) (*Bucket, error) {
	errURL := errors.New("must look like https://s3.example.com/bucket, with no keys in it")
	address, err := url.Parse(config.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.User != nil || address.RawQuery != "" {
		return nil, errURL
	}
	b := &Bucket{breaker: gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:      rest,
		IsSuccessful: func(err error) bool { return err == nil || errors.Is(err, fs.ErrNotExist) },
		IsExcluded:   func(err error) bool { return errors.Is(err, context.Canceled) },
	})}
	if b.name, b.folder, _ = strings.Cut(strings.Trim(address.Path, "/"), "/"); b.name == "" {
		return nil, errURL
	}
	options := &minio.Options{
		Creds:  credentials.NewStaticV4(config.AccessKey, config.SecretKey, ""),
		Secure: address.Scheme == "https", Region: config.Region, MaxRetries: attempts,
	}
	if config.VirtualHost {
		options.BucketLookup = minio.BucketLookupDNS
	}
	b.client, err = minio.New(address.Host, options)
	return b, err
}

// call gives up on do when it has not returned in time. What it opened lasts as long as ctx.
func (b *Bucket) call(ctx context.Context, cancel context.CancelCauseFunc, do func() error) error {
	defer time.AfterFunc(callTimeout, func() { cancel(context.DeadlineExceeded) }).Stop()
	_, err := b.breaker.Execute(func() (struct{}, error) {
		err := do()
		if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
			err = fs.ErrNotExist
		} else if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return struct{}{}, err
	})
	if err != nil {
		return fmt.Errorf("bucket %s: %w", b.name, err)
	}
	return nil
}

// Put stores a file.
func (b *Bucket) Put(ctx context.Context, name string, content []byte) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return b.call(ctx, cancel, func() error {
		_, err := b.client.PutObject(ctx, b.name, path.Join(b.folder, name), bytes.NewReader(content), int64(len(content)),
			minio.PutObjectOptions{ContentType: mime.TypeByExtension(path.Ext(name)), SendContentMd5: true})
		return err
	})
}

// Delete removes a file, if it is there.
func (b *Bucket) Delete(ctx context.Context, name string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return b.call(ctx, cancel, func() error {
		return b.client.RemoveObject(ctx, b.name, path.Join(b.folder, name), minio.RemoveObjectOptions{})
	})
}

// Open streams a file.
func (b *Bucket) Open(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	ctx, stop := context.WithTimeout(ctx, readTimeout)
	ctx, cancel := context.WithCancelCause(ctx)
	file := object{stop: stop}
	err := b.call(ctx, cancel, func() (err error) {
		if file.Object, err = b.client.GetObject(ctx, b.name, path.Join(b.folder, name), minio.GetObjectOptions{}); err == nil {
			_, err = file.Stat() // nothing has been asked until now
		}
		return err
	})
	if err != nil {
		_ = file.Close() // it would repeat the failure
		return nil, err
	}
	return file, nil
}

type object struct {
	*minio.Object
	stop func()
}

func (o object) Close() error {
	defer o.stop()
	return o.Object.Close()
}

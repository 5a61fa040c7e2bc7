package apitest

import (
	"bytes"
	"image"
	"image/png"

	"github.com/stretchr/testify/require"
)

// TryPost sends postCreate with this input.
func (c *Client) TryPost(input V) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: PostCreateInput!) { postCreate(input: $input) { post { id } `+Errors+`} }`, V{"input": input})
}

// Publish makes a post, and returns its id.
func (c *Client) Publish(text string) string {
	c.t.Helper()
	return c.TryPost(V{"text": text}).OK().Get("post.id").String()
}

// PostPicture uploads a picture of this width for a post, and returns its id.
func (c *Client) PostPicture(width int) string {
	c.t.Helper()
	var file bytes.Buffer
	require.NoError(c.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1))))
	return c.Upload(`mutation($file: Upload!) { pictureUpload(file: $file) { image { id } `+Errors+`} }`, file.Bytes()).OK().Get("image.id").String()
}

// TryComment sends commentCreate with this input.
func (c *Client) TryComment(input V) Reply {
	c.t.Helper()
	return c.Do(`mutation($input: CommentCreateInput!) { commentCreate(input: $input) { comment { id } `+Errors+`} }`, V{"input": input})
}

// Comment writes on a post, as a reply unless replyToID is empty, and returns the comment's id.
func (c *Client) Comment(postID, replyToID, text string) string {
	c.t.Helper()
	input := V{"postId": postID, "text": text}
	if replyToID != "" {
		input["replyToId"] = replyToID
	}
	return c.TryComment(input).OK().Get("comment.id").String()
}

// ActOn sends a mutation that takes only an id, such as postDelete.
func (c *Client) ActOn(mutation, id string) Reply {
	c.t.Helper()
	return c.Do(`mutation($id: ID!) { `+mutation+`(id: $id) {`+Errors+`} }`, V{"id": id})
}

// EditWords sends a mutation of the word lists, such as sensitiveWordsAdd.
func (c *Client) EditWords(mutation string, words ...string) Reply {
	c.t.Helper()
	return c.Do(`mutation($words: [String!]!) { `+mutation+`(words: $words) {`+Errors+`} }`, V{"words": append([]string{}, words...)})
}

// TryReport sends reportSend.
func (c *Client) TryReport(subject, id, reason string) Reply {
	c.t.Helper()
	return c.Do(`mutation($subject: ReviewSubject!, $id: ID!, $reason: String!) {
		reportSend(subject: $subject, id: $id, reason: $reason) {`+Errors+`} }`, V{"subject": subject, "id": id, "reason": reason})
}

// Report reports something as spam, and returns the id of the newest open review.
func (c *Client) Report(subject, id string) string {
	c.t.Helper()
	c.TryReport(subject, id, "spam").OK()
	return c.server.shop.Admin().Do(`{ reviews(first: 100) { nodes { id } } }`).OK().Get("nodes.@reverse.0.id").String()
}

package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pet-home/pethome/ent/schema/stored"
	stores "github.com/pet-home/pethome/ent/store"
	"github.com/pet-home/pethome/internal/community"
	"github.com/pet-home/pethome/internal/inbox"
	"github.com/pet-home/pethome/internal/platform/page"
	"github.com/pet-home/pethome/internal/wordfilter"
)

var (
	sensitiveWords = []string{"代开发票", "赌博", "casino"}
	allowedPhrases = []string{"拒绝赌博"}

	sampleChat = []struct{ from, text string }{
		{"customer", "汤圆打过疫苗了吗？Has Tangyuan had her shots?"},
		{"staff", "打过猫三联，周末可以来店里看她。Yes, her FVRCP. Come and meet her at the weekend."},
	}
	samplePosts = []struct{ author, text, commenter, comment string }{
		{"staff", "换粮要用七天慢慢过渡，每天多加一点新粮。Change food over seven days, a little more of the new each day.",
			"customer", "试过了，很管用。Tried it, and it works."},
		{"customer", "第一次养猫，猫砂盆放哪里好？First cat here: where should the litter tray go?",
			"manager", "安静通风，离食盆远一点。Somewhere quiet and airy, away from the food."},
	}
)

// talk adds a chat, posts, an announcement and the word lists. Its keys make each step repeatable.
func (s *seeder) talk(admin context.Context) error {
	people := map[string]context.Context{}
	for _, nickname := range Accounts {
		var err error
		if people[nickname], err = s.as(admin, nickname); err != nil {
			return err
		}
	}
	welcome := inbox.NoteInput{
		Title: "欢迎来到宠物之家 Welcome to Pet Home", Body: "三家门店已经开业。Three stores are open.",
		Channels: []stored.Channel{inbox.InApp, inbox.Push}, IdempotencyKey: new("demo"),
	}
	return errors.Join(
		s.listWords(admin, wordfilter.Sensitive, sensitiveWords),
		s.listWords(admin, wordfilter.Allowed, allowedPhrases),
		s.Inboxes.Announce(admin, inbox.AnnouncementInput{NoteInput: welcome}),
		s.chat(people),
		s.post(people),
	)
}

func (s *seeder) listWords(admin context.Context, list wordfilter.List, words []string) error {
	listed, err := s.Words.List(admin, list, nil, page.Request{})
	if err != nil || len(listed.Nodes) > 0 {
		return err
	}
	return s.Words.Add(admin, list, slices.Clone(words))
}

func (s *seeder) chat(people map[string]context.Context) error {
	storeID, err := s.Stores.DB.Store.Query().Where(stores.Name(samples[0].name)).FirstID(people["customer"])
	if err != nil {
		return err
	}
	c, err := s.Chats.Start(people["customer"], nil, &storeID)
	for i := 0; i < len(sampleChat) && err == nil; i++ {
		_, err = s.Chats.SendText(people[sampleChat[i].from], c.ID, sampleChat[i].text, new(fmt.Sprint("demo-", i)))
	}
	return err
}

func (s *seeder) post(people map[string]context.Context) error {
	for _, sample := range samplePosts {
		p, err := s.Community.CreatePost(people[sample.author], community.PostCreateInput{Text: sample.text, IdempotencyKey: new("demo")})
		if err != nil {
			return err
		}
		commenter := people[sample.commenter]
		_, err = s.Community.CreateComment(commenter, community.CommentCreateInput{PostID: p.ID, Text: sample.comment, IdempotencyKey: new("demo")})
		if err != nil {
			return err
		}
		if _, err := s.Community.SetLike(commenter, p.ID, true); err != nil {
			return err
		}
	}
	return nil
}

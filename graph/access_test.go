package graph_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/vektah/gqlparser/v2/ast"
)

// Who gets through. Everyone else must be refused, or be shown null.
const (
	anyone   = "guest " + signedIn
	signedIn = "customer otherStaff otherManager " + staff
	anyStaff = "otherStaff otherManager " + staff
	staff    = "staff " + managers
	managers = "manager " + admins
	admins   = "admin"
	nobody   = ""
	// An admin does not answer a store's chats.
	desk = "staff manager"
)

// access has a line or more for each root field: who gets through, and a valid call.
// Each $name is a record of one store, or of a stranger; see samples.
var access = []struct{ allowed, call string }{
	{signedIn, `viewer`},
	{signedIn, `userByNickname(nickname: $strangerName)`},
	{admins, `account(userId: $stranger)`},
	{anyone, `signUp(input: {nickname: $unique, password: $password})`},
	{anyone, `signIn(input: {nickname: $strangerName, password: $password})`},
	{anyone, `sessionRefresh(refreshToken: $refreshToken)`},
	{signedIn, `signOut`},
	{signedIn, `sessionEnd(id: $ownSession)`},
	{nobody, `sessionEnd(id: $session)`},
	{signedIn, `profileUpdate(input: {bio: "Hello"})`},
	{signedIn, `avatarUpload(file: $file)`},
	{signedIn, `passwordChange(input: {currentPassword: $password, newPassword: $password})`},
	{anyone, `passwordReset(input: {nickname: $strangerName, code: $resetCode, newPassword: $password})`},
	{admins, `userUnlock(id: $stranger)`},
	{admins, `userResetCodeIssue(id: $stranger)`},
	{admins, `userBan(id: $newcomer, reason: "spam")`},
	{admins, `userUnban(id: $stranger)`},
	{signedIn, `pictureUpload(file: $file)`},
	{signedIn, `accountExport`},
	{signedIn, `accountClose(password: $password)`},

	{anyone, `stores`},
	{anyone, `store(id: $store)`},
	{managers, `staff(storeId: $store)`},
	{admins, `storeCreate(input: {name: $unique, managerId: $stranger})`},
	{managers, `storeUpdate(id: $store, input: {name: $unique})`},
	{admins, `storeClose(id: $store)`},
	{admins, `managerAppoint(storeId: $store, userId: $newcomer)`},
	{managers, `staffAdd(storeId: $store, userId: $newcomer)`},
	{managers, `staffRemove(storeId: $store, userId: $hired)`},

	{anyone, `categories`},
	{anyone, `products(filter: {storeId: $store})`},
	{staff, `products(filter: {storeId: $store, listing: ANY})`},
	{anyone, `product(id: $product)`},
	{staff, `product(id: $delistedProduct)`},
	{staff, `stockMovements(variantId: $variant)`},
	{admins, `categoryCreate(input: {name: $unique})`},
	{admins, `categoryUpdate(id: $category, input: {name: $unique})`},
	{admins, `categoryDelete(id: $category)`},
	{managers, `productCreate(input: {storeId: $store, name: "Hay", variants: [{sku: $unique, price: "9.00", stock: 1}]})`},
	{staff, `productUpdate(id: $product, input: {listed: false})`},
	{managers, `productUpdate(id: $product, input: {name: $unique})`},
	{managers, `productDelete(id: $product)`},
	{managers, `variantCreate(productId: $product, input: {sku: $unique, price: "9.00", stock: 1})`},
	{managers, `variantUpdate(id: $variant, input: {price: "9.00"})`},
	{managers, `variantDelete(id: $secondVariant)`},
	{staff, `stockReceive(input: {variantId: $variant, quantity: 1, reason: "delivered"})`},
	{staff, `stockWriteOff(input: {variantId: $variant, quantity: 1, reason: "torn"})`},

	{anyone, `pets(filter: {storeId: $store})`},
	{staff, `pets(filter: {storeId: $store, listing: ANY})`},
	{anyone, `pet(id: $pet)`},
	{staff, `pet(id: $delistedPet)`},
	{managers, `petCreate(input: {storeId: $store, name: "Bean", species: DOG, price: "9.00"})`},
	{staff, `petUpdate(id: $pet, input: {listed: false})`},
	{managers, `petUpdate(id: $pet, input: {price: "9.00"})`},
	{managers, `petDelete(id: $pet)`},
	{signedIn, `favouriteAdd(itemId: $product)`},
	{signedIn, `favouriteRemove(itemId: $product)`},

	{signedIn, `order(id: $ownOrder)`},
	{staff, `order(id: $order)`},
	{anyStaff, `orders`},
	{staff, `orders(filter: {storeId: $store})`},
	{signedIn, `orderPlace(input: {lines: [{variantId: $variant}], payWith: WALLET})`},
	{signedIn, `orderPay(id: $ownOrder, method: WALLET)`},
	{nobody, `orderPay(id: $order, method: WALLET)`},
	{signedIn, `orderCancel(id: $ownOrder)`},
	{managers, `orderCancel(id: $order)`},
	{signedIn, `orderUpdated`},
	{staff, `orderUpdated(storeId: $store)`},
	{admins, `walletAdjust(userId: $stranger, amount: "1.00", reason: "gift", idempotencyKey: $unique)`},

	{signedIn, `orderQuote(input: {lines: [{variantId: $variant}]})`},
	{staff, `orderShip(id: $parcel, carrier: "SF", trackingNumber: "1")`},
	{staff, `orderHandOver(id: $paidOrder, code: $pickupCode)`},
	{signedIn, `orderReceive(id: $ownPaidOrder)`},
	{nobody, `orderReceive(id: $paidOrder)`},
	{staff, `orderNoteAdd(id: $paidOrder, text: "Hello")`},
	{staff, `counterSaleRecord(input: {storeId: $store, lines: [{variantId: $variant}]})`},
	{staff, `orderCounterPay(id: $order)`},

	{anyone, `paymentMethods`},
	{signedIn, `payment(id: $ownPayment)`},
	{admins, `payment(id: $payment)`},
	{signedIn, `paymentUpdated(id: $ownPayment)`},
	{admins, `gatewayTest(method: ALIPAY)`},
	{signedIn, `walletTopUp(amount: "1.00", method: WECHAT)`},
	{signedIn, `walletReturn(amount: $returnable, idempotencyKey: $unique)`},

	{managers, `orderRefund(id: $paidOrder, amount: "1.00", reason: "torn", idempotencyKey: $unique)`},
	{staff, `orderRestock(id: $refundedOrder)`},
	{signedIn, `orderRefundRequest(id: $ownReceivedOrder, input: {amount: "1.00", reason: "torn"})`},
	{nobody, `orderRefundRequest(id: $receivedOrder, input: {amount: "1.00", reason: "torn"})`},
	{staff, `refundRequests(storeId: $store)`},
	{signedIn, `refundRequestWithdraw(id: $ownRequest)`},
	{nobody, `refundRequestWithdraw(id: $request)`},
	{managers, `refundRequestGrant(id: $request)`},
	{managers, `refundRequestDecline(id: $request, reason: "opened")`},
	{admins, `stuckRefunds`},
	{admins, `refundRetry(id: $stuckRefund)`},
	{admins, `refundCredit(id: $stuckRefund)`},
	{admins, `refundSettle(id: $stuckRefund, note: "cash")`},

	{signedIn, `cartAdd(input: {variantId: $variant})`},
	{signedIn, `cartSet(input: {variantId: $variant, quantity: 2})`},
	{signedIn, `cartClear`},
	{signedIn, `addressCreate(input: {name: "Mei", phone: "13800138000", region: "Chengdu", detail: "Home"})`},
	{signedIn, `addressUpdate(id: $ownAddress, input: {name: "Mei", phone: "13800138000", region: "Chengdu", detail: "Home"})`},
	{nobody, `addressUpdate(id: $address, input: {name: "Mei", phone: "13800138000", region: "Chengdu", detail: "Home"})`},
	{signedIn, `addressDelete(id: $ownAddress)`},
	{nobody, `addressDelete(id: $address)`},

	{signedIn, `adoption(id: $ownApplication)`},
	{staff, `adoption(id: $application)`},
	{staff, `adoptions(storeId: $store)`},
	{signedIn, `adoptionApply(input: {petId: $stray, message: "Hello", contact: {name: "Mei", phone: "13800138000"}})`},
	{signedIn, `adoptionWithdraw(id: $ownApplication)`},
	{nobody, `adoptionWithdraw(id: $application)`},
	{managers, `adoptionApprove(id: $application)`},
	{managers, `adoptionDecline(id: $application, reason: "no garden")`},

	{signedIn, `phoneCodeSend(phone: $phone, password: $password)`},
	{signedIn, `phoneVerify(phone: $phone, code: $phoneCode)`},
	{signedIn, `phoneRemove`},
	{anyone, `recoveryCodeSend(nickname: $strangerName, phone: $phone)`},
	{anyone, `unlockByPhone(phone: $phone, code: $recoveryCode)`},
	{anyone, `passwordResetByPhone(phone: $phone, code: $recoveryCode, newPassword: $password)`},

	{admins, `demoOutbox`},
	{signedIn, `notificationMarkRead(id: $ownNotification)`},
	{nobody, `notificationMarkRead(id: $notification)`},
	{signedIn, `notificationsMarkAllRead`},
	{signedIn, `notificationPreferencesUpdate(input: {push: false})`},
	{signedIn, `notificationSend(userId: $newcomer, input: {title: "Hello", body: "Hello"})`},
	{admins, `announcementSend(input: {title: "Hello", body: "Hello", audience: STORE_CUSTOMERS, storeId: $store})`},
	{signedIn, `userBlock(id: $stranger)`},
	{signedIn, `userUnblock(id: $stranger)`},
	{signedIn, `notificationAdded`},

	{signedIn, `conversation(id: $ownChat)`},
	{nobody, `conversation(id: $privateChat)`},
	{desk, `conversation(id: $storeChat)`},
	{staff, `conversation(id: $disputedChat)`},
	{desk, `storeConversations(storeId: $store)`},
	{signedIn, `conversationStart(userId: $newcomer)`},
	{signedIn, `conversationMarkRead(id: $ownChat)`},
	{desk, `conversationMarkRead(id: $storeChat)`},
	{signedIn, `messageSend(conversationId: $ownChat, text: "Hello")`},
	{nobody, `messageSend(conversationId: $privateChat, text: "Hello")`},
	{desk, `messageSend(conversationId: $storeChat, text: "Hello")`},
	{staff, `messageSend(conversationId: $disputedChat, text: "Hello")`},
	{desk, `messagePictureSend(conversationId: $storeChat, file: $file)`},
	{desk, `messageCardSend(conversationId: $storeChat, kind: PET, itemId: $pet)`},
	{signedIn, `messageAdded(conversationId: $ownChat, afterSeq: 0)`},
	{nobody, `messageAdded(conversationId: $privateChat, afterSeq: 0)`},
	{desk, `messageAdded(conversationId: $storeChat, afterSeq: 0)`},
	{staff, `messageAdded(conversationId: $disputedChat, afterSeq: 0)`},
	{signedIn, `conversationUpdated`},
	{desk, `conversationUpdated(storeId: $store)`},

	{staff, `dispute(id: $dispute)`},
	{admins, `disputes`},
	{staff, `disputes(storeId: $store)`},
	{desk, `disputeOpen(conversationId: $storeChat, reason: "rude")`},
	{signedIn, `orderDisputeOpen(orderId: $ownOrder, reason: "torn")`},
	{desk, `orderDisputeOpen(orderId: $order, reason: "torn")`},
	{admins, `disputeRule(id: $dispute, ruling: "Replace it.")`},
	{admins, `disputeUpdated`},
	{admins, `feedback`},
	{signedIn, `feedbackSend(text: "Hello")`},
	{admins, `feedbackAnswer(id: $feedback, answer: "Thanks")`},

	{anyone, `posts`},
	{anyone, `post(id: $post)`},
	{anyone, `comments(postId: $post)`},
	{signedIn, `postCreate(input: {text: "Hello"})`},
	{signedIn, `postDelete(id: $ownPost)`},
	{admins, `postDelete(id: $post)`},
	{signedIn, `postLike(id: $post)`},
	{signedIn, `postUnlike(id: $post)`},
	{signedIn, `commentCreate(input: {postId: $post, text: "Hello"})`},
	{signedIn, `commentDelete(id: $ownComment)`},
	{admins, `commentDelete(id: $commentOnOwnPost)`},

	{admins, `sensitiveWords`},
	{admins, `allowedPhrases`},
	{admins, `sensitiveWordsAdd(words: ["casino"])`},
	{admins, `sensitiveWordsRemove(words: ["casino"])`},
	{admins, `allowedPhrasesAdd(words: ["no casino"])`},
	{admins, `allowedPhrasesRemove(words: ["no casino"])`},
	{signedIn, `reportSend(subject: POST, id: $post, reason: "spam")`},
	{staff, `reportSend(subject: PET, id: $delistedPet, reason: "spam")`},
	{admins, `reviews`},
	{admins, `reviewDismiss(id: $review)`},
	{admins, `reviewRemove(id: $review)`},
	{admins, `reviewBan(id: $review, reason: "spam")`},

	{anyone, `flashSales(storeId: $store)`},
	{staff, `flashSales(storeId: $store, over: true)`},
	{anyone, `flashSale(id: $flashSale)`},
	{managers, `flashSaleCreate(input: {variantId: $variant, price: "0.50", quantity: 1, startsAt: $soon, endsAt: $later})`},
	{managers, `flashSaleEnd(id: $flashSale)`},
	{signedIn, `flashSaleBuy(id: $flashSale, payWith: WALLET)`},
	{anyone, `flashSaleUpdated(id: $flashSale)`},

	{anyone, `services(storeId: $store)`},
	{staff, `services(storeId: $store, listing: ANY)`},
	{anyone, `service(id: $service)`},
	{staff, `service(id: $delistedService)`},
	{staff, `rotas(storeId: $store)`},
	{managers, `serviceCreate(input: {storeId: $store, name: "Bath", price: "1.00", minutes: 30})`},
	{managers, `serviceUpdate(id: $service, input: {price: "2.00"})`},
	{managers, `serviceDelete(id: $service)`},
	{managers, `shiftsSet(storeId: $store, userId: $groomer, shifts: [])`},
	{managers, `daysOffSet(storeId: $store, userId: $groomer, days: [])`},
	{managers, `holidaysSet(storeId: $store, days: [])`},

	{anyone, `slots(serviceId: $service, date: "2027-04-01")`},
	{signedIn, `appointment(id: $ownBooking)`},
	{staff, `appointment(id: $booking)`},
	{staff, `appointments(storeId: $store)`},
	{signedIn, `petProfileCreate(input: {name: "Bean", species: DOG})`},
	{signedIn, `petProfileUpdate(id: $ownProfile, input: {name: "Bean", species: DOG})`},
	{nobody, `petProfileUpdate(id: $profile, input: {name: "Bean", species: DOG})`},
	{signedIn, `petProfileDelete(id: $ownProfile)`},
	{nobody, `petProfileDelete(id: $profile)`},
	{signedIn, `appointmentBook(input: {serviceId: $service, startsAt: $later, payWith: WALLET})`},
	{staff, `appointmentBookByPhone(input: {serviceId: $service, startsAt: $later, contact: {name: "Mei", phone: "13800138000"}})`},
	{signedIn, `appointmentReschedule(id: $ownBooking, startsAt: $later)`},
	{staff, `appointmentReschedule(id: $booking, startsAt: $later)`},
	{signedIn, `appointmentCancel(id: $ownBooking)`},
	{managers, `appointmentCancel(id: $booking)`},
	{staff, `appointmentCheckIn(id: $booking)`},
	{staff, `appointmentFinish(id: $visit)`},
	{managers, `appointmentLapse(id: $overdueBooking)`},
	{signedIn, `appointmentUpdated`},
	{staff, `appointmentUpdated(storeId: $store)`},

	{admins, `revenue(period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{managers, `revenue(storeId: $store, period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{admins, `revenueByStore(period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{admins, `revenueTotal(period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{managers, `revenueTotal(storeId: $store, period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{admins, `bestSellers(from: "2027-03-10", to: "2027-03-10")`},
	{managers, `bestSellers(storeId: $store, from: "2027-03-10", to: "2027-03-10")`},
	{managers, `storeStatement(storeId: $store)`},
	{admins, `storeStatements`},
	{managers, `payouts(storeId: $store)`},
	{admins, `payoutRecord(storeId: $store, amount: $payable, reference: "Bank", idempotencyKey: $unique)`},
	{staff, `today(storeId: $store)`},

	{anyone, `importTemplateUrl`},
	{managers, `productImport(storeId: $store, file: $file, dryRun: true)`},
	{staff, `productExport(filter: {storeId: $store, listing: ANY})`},
	{anyStaff, `orderExport`},
	{staff, `orderExport(filter: {storeId: $store})`},
	{admins, `revenueExport(period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{managers, `revenueExport(storeId: $store, period: DAY, from: "2027-03-10", to: "2027-03-10")`},
	{signedIn, `transferUpdated`},

	{admins, `accounts`},
	{admins, `queues`},
	{admins, `auditLog(filter: {storeId: $store})`},
	{admins, `parkedJobs`},
	{admins, `jobRetry(id: $parkedJob)`},
}

func TestAccess_TableCoversExactlyTheRootFields(t *testing.T) {
	var inSchema, inTable []string
	for name := range rootFields(t) {
		inSchema = append(inSchema, name)
	}
	for _, entry := range access {
		inTable = append(inTable, fieldOf(entry.call))
	}
	slices.Sort(inTable)
	assert.ElementsMatch(t, inSchema, slices.Compact(inTable), "list A is the schema, list B the table")
}

func TestAccess_EachFieldLetsInOnlyItsRoles(t *testing.T) {
	fields, cast := rootFields(t), newCast(t)
	for _, entry := range access {
		field, ok := fields[fieldOf(entry.call)]
		if !ok {
			continue // the test above names it
		}
		store := cast.newStore()
		// The admin comes last, and so may close the store.
		for _, role := range strings.Fields(anyone) {
			reply := cast.try(role, store, field, entry.call)
			code := reply.Code()
			shown := code == "" && reply.Get("data.@values.0").Value() != nil
			if fieldOf(entry.call) == "accountClose" { // everyone has a balance, which keeps them in the cast
				shown = code == "INVALID_STATE"
			}
			switch {
			case slices.Contains(strings.Fields(entry.allowed), role):
				assert.True(t, shown, "%s should get through %s: %s", role, entry.call, reply.Body)
			case code == "":
				assert.False(t, shown, "%s got through %s", role, entry.call)
			case role == "guest":
				assert.Equal(t, "UNAUTHENTICATED", code, "guest in %s: %s", entry.call, reply.Body)
			default:
				assert.Contains(t, []string{"FORBIDDEN", "NOT_FOUND"}, code, "%s in %s: %s", role, entry.call, reply.Body)
			}
		}
	}
}

func fieldOf(call string) string {
	name, _, _ := strings.Cut(call, "(")
	return name
}

// rootField is what it takes to write an operation around a call.
type rootField struct {
	operation ast.Operation
	selection string
}

func rootFields(t *testing.T) map[string]rootField {
	t.Helper()
	schema, fields := servedSchema(t), map[string]rootField{}
	for operation, root := range map[ast.Operation]*ast.Definition{ast.Query: schema.Query, ast.Mutation: schema.Mutation, ast.Subscription: schema.Subscription} {
		for _, field := range root.Fields {
			if strings.HasPrefix(field.Name, "__") {
				continue
			}
			var selection string
			if result := schema.Types[field.Type.Name()]; result.Fields.ForName("userErrors") != nil {
				selection = "{ userErrors { code message } }"
			} else if result.IsCompositeType() {
				selection = "{ __typename }"
			}
			assert.NotContains(t, fields, field.Name, "the table could not tell two root fields of one name apart")
			fields[field.Name] = rootField{operation, selection}
		}
	}
	return fields
}

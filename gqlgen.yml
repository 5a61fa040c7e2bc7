# There is no `resolver:` section: the files in graph/ are written by hand, one for each area.
schema: [schema.graphql]
exec: {filename: graph/generated/generated.go, package: generated}
skip_mod_tidy: true
skip_validation: true
omit_complexity: true # internal/transport works out cost
omit_gqlgen_version_in_file_notice: true

directives:
  public: {skip_runtime: true}

# A type with the same name in one of these packages needs no entry below.
autobind:
  - github.com/pet-home/pethome/graph/internal/model
  - github.com/pet-home/pethome/internal/account
  - github.com/pet-home/pethome/internal/catalog
  - github.com/pet-home/pethome/internal/order
  - github.com/pet-home/pethome/internal/inbox
  - github.com/pet-home/pethome/internal/community
  - github.com/pet-home/pethome/ent/schema/stored
  - github.com/pet-home/pethome/ent

models:
  ID: {model: github.com/pet-home/pethome/graph/internal/model.ID}
  Money: {model: github.com/pet-home/pethome/graph/internal/model.Money}
  DateTime: {model: github.com/pet-home/pethome/graph/internal/model.DateTime}
  Date: {model: github.com/pet-home/pethome/graph/internal/model.Date}
  Permission: {model: github.com/pet-home/pethome/internal/platform/authz.Permission}
  ErrorCode: {model: github.com/pet-home/pethome/internal/platform/apperr.Code}
  UserError:
    model: github.com/pet-home/pethome/internal/platform/apperr.Error
    fields: {field: {resolver: true}}
  PageInfo: {model: github.com/pet-home/pethome/internal/platform/page.Info}

  # Accounts and pictures
  SessionInfo: {model: github.com/pet-home/pethome/ent.Session}
  Viewer: {fields: {user: {resolver: true}}}
  SessionPayload: {fields: {session: {fieldName: Result}}}
  UserPayload: {fields: {user: {fieldName: Result}}}
  ResetCodePayload: {fields: {resetCode: {fieldName: Result}}}
  ImagePayload: {fields: {image: {fieldName: Result}}}

  # Stores
  Role: {model: github.com/pet-home/pethome/ent/role.Name}
  Membership:
    model: github.com/pet-home/pethome/ent.Role
    fields: {role: {fieldName: Name}, since: {fieldName: CreatedAt}}
  StoreFilter: {model: github.com/pet-home/pethome/internal/store.Filter}
  StoreCreateInput: {model: github.com/pet-home/pethome/internal/store.CreateInput}
  StoreUpdateInput: {model: github.com/pet-home/pethome/internal/store.UpdateInput}
  OpeningHours: {model: github.com/pet-home/pethome/ent/schema/stored.Hours}
  OpeningHoursInput: {model: github.com/pet-home/pethome/ent/schema/stored.Hours}
  StorePayload: {fields: {store: {fieldName: Result}}}

  # Goods, pets and favourites
  ProductSort: {model: github.com/pet-home/pethome/internal/catalog.Sort}
  Variant: {fields: {stock: {resolver: true}}}
  StockMovementKind: {model: github.com/pet-home/pethome/ent/stockmovement.Kind}
  Species:
    model:
      - github.com/pet-home/pethome/ent/pet.Species
      - github.com/pet-home/pethome/ent/petprofile.Species
      - github.com/pet-home/pethome/ent/schema/stored.Species
  Sex: {model: github.com/pet-home/pethome/ent/pet.Sex}
  PetStatus: {model: github.com/pet-home/pethome/ent/pet.Status}
  VaccinationInput: {model: github.com/pet-home/pethome/ent/schema/stored.Vaccination}
  FavouriteKind: {model: github.com/pet-home/pethome/ent/favourite.Kind}
  Favourite: {fields: {name: {resolver: true}}}
  CategoryPayload: {fields: {category: {fieldName: Result}}}
  ProductPayload: {fields: {product: {fieldName: Result}}}
  VariantPayload: {fields: {variant: {fieldName: Result}}}
  PetPayload: {fields: {pet: {fieldName: Result}}}
  FavouritePayload: {fields: {favourite: {fieldName: Result}}}

  # Orders and money
  OrderStatus: {model: github.com/pet-home/pethome/ent/order.Status}
  OrderLineKind: {model: github.com/pet-home/pethome/ent/orderline.Kind}
  PaymentMethod: {model: github.com/pet-home/pethome/ent/payment.Method}
  PaymentStatus: {model: github.com/pet-home/pethome/ent/payment.Status}
  OrderPlaceInput: {model: github.com/pet-home/pethome/internal/order.PlaceInput}
  OrderLineInput: {model: github.com/pet-home/pethome/internal/order.LineInput}
  OrderFilter: {model: github.com/pet-home/pethome/internal/order.Filter}
  OrderPayload: {fields: {order: {fieldName: Result}}}
  Refund: {fields: {method: {resolver: true}, problem: {resolver: true}}}
  WalletEntry:
    model: github.com/pet-home/pethome/ent.Posting
    fields: {amount: {resolver: true}, balance: {fieldName: WalletBalance}}
  WalletEntryKind: {model: github.com/pet-home/pethome/ent/posting.Kind}

  # Inbox
  Notification: {model: github.com/pet-home/pethome/internal/inbox.Item}
  NotificationPreferences: {model: github.com/pet-home/pethome/ent.Inbox}
  NotificationPreferencesInput: {model: github.com/pet-home/pethome/internal/inbox.PreferencesInput}
  Audience: {model: github.com/pet-home/pethome/ent/announcement.Audience}
  Language: {model: github.com/pet-home/pethome/ent/inbox.Language}
  Delivery:
    model: github.com/pet-home/pethome/ent.Delivery
    fields: {channel: {resolver: true}}

  # Chat, disputes and feedback
  Side: {model: github.com/pet-home/pethome/ent/message.Side}
  DisputeStatus: {model: github.com/pet-home/pethome/ent/dispute.Status}
  ConversationPayload: {fields: {conversation: {fieldName: Result}}}
  MessagePayload: {fields: {message: {fieldName: Result}}}
  DisputePayload: {fields: {dispute: {fieldName: Result}}}
  FeedbackPayload: {fields: {feedback: {fieldName: Result}}}

  # Community and moderation
  ReviewSource: {model: github.com/pet-home/pethome/ent/review.Source}
  ReviewSubject: {model: github.com/pet-home/pethome/ent/review.Subject}
  ReviewStatus: {model: github.com/pet-home/pethome/ent/review.Status}
  Review: {fields: {subjectId: {resolver: true}}}
  PostPayload: {fields: {post: {fieldName: Result}}}
  CommentPayload: {fields: {comment: {fieldName: Result}}}
  ReviewPayload: {fields: {review: {fieldName: Result}}}

  # Delivery, refunds, the cart and adoption
  ContactInput: {model: github.com/pet-home/pethome/ent/schema/stored.Contact}
  ShippingAddress: {model: github.com/pet-home/pethome/ent/schema/stored.Address}
  Address: {model: github.com/pet-home/pethome/ent.Address}
  CancellationTerms: {model: github.com/pet-home/pethome/ent/schema/stored.Terms}
  CancellationFee: {model: github.com/pet-home/pethome/ent/schema/stored.Fee}
  OrderEvent: {model: github.com/pet-home/pethome/ent/schema/stored.Event}
  OrderEventKind: {model: github.com/pet-home/pethome/ent/schema/stored.EventKind}
  Quote: {model: github.com/pet-home/pethome/internal/order.Order}
  QuoteLine: {model: github.com/pet-home/pethome/ent.OrderLine}
  PaymentScene: {model: github.com/pet-home/pethome/internal/payment/gateway.Scene}
  RefundCause: {model: github.com/pet-home/pethome/ent/refund.Cause}
  RefundStatus: {model: github.com/pet-home/pethome/ent/refund.Status}
  RefundRequestStatus: {model: github.com/pet-home/pethome/ent/refundrequest.Status}
  Cart: {model: github.com/pet-home/pethome/internal/cart.Cart}
  CartGroup: {model: github.com/pet-home/pethome/internal/cart.Group}
  CartItem: {model: github.com/pet-home/pethome/internal/cart.Item}
  Availability: {model: github.com/pet-home/pethome/internal/cart.Availability}
  AddressInput: {model: github.com/pet-home/pethome/internal/cart.AddressInput}
  AdoptionStatus: {model: github.com/pet-home/pethome/ent/adoption.Status}
  AdoptionApplyInput: {model: github.com/pet-home/pethome/internal/adoption.ApplyInput}
  QuotePayload: {fields: {quote: {fieldName: Result}}}
  PaymentPayload: {fields: {payment: {fieldName: Result}}}
  RefundPayload: {fields: {refund: {fieldName: Result}}}
  CartPayload: {fields: {cart: {fieldName: Result}}}
  AddressPayload: {fields: {address: {fieldName: Result}}}
  AdoptionPayload: {fields: {adoption: {fieldName: Result}}}
  Order: {fields: {refundRequests: {fieldName: Requests}}}
  # Flash sales and appointments
  FlashSaleStatus: {model: github.com/pet-home/pethome/internal/flashsale.Status}
  FlashSaleCreateInput: {model: github.com/pet-home/pethome/internal/flashsale.CreateInput}
  Service: {model: github.com/pet-home/pethome/ent.Service}
  ServiceCreateInput: {model: github.com/pet-home/pethome/internal/appointment.ServiceCreateInput}
  ServiceUpdateInput: {model: github.com/pet-home/pethome/internal/appointment.ServiceUpdateInput}
  RateInput: {model: github.com/pet-home/pethome/ent/schema/stored.Rate}
  Shift: {model: github.com/pet-home/pethome/ent/schema/stored.Hours}
  ShiftInput: {model: github.com/pet-home/pethome/ent/schema/stored.Hours}
  DaysInput: {model: github.com/pet-home/pethome/ent/schema/stored.Days}
  Slot: {model: github.com/pet-home/pethome/internal/appointment.Slot}
  AppointmentStatus: {model: github.com/pet-home/pethome/ent/appointment.Status}
  AppointmentBookInput: {model: github.com/pet-home/pethome/internal/appointment.BookInput}
  PhoneBookInput: {model: github.com/pet-home/pethome/internal/appointment.PhoneBookInput}
  PetProfileInput: {model: github.com/pet-home/pethome/internal/appointment.ProfileInput}
  AppointmentFilter: {model: github.com/pet-home/pethome/internal/appointment.Filter}
  Appointment:
    model: github.com/pet-home/pethome/internal/appointment.Appointment
    fields: {order: {resolver: true}, conflicted: {resolver: true}}
  FlashSalePayload: {fields: {flashSale: {fieldName: Result}}}
  ServicePayload: {fields: {service: {fieldName: Result}}}
  AppointmentPayload: {fields: {appointment: {fieldName: Result}}}
  PetProfilePayload: {fields: {petProfile: {fieldName: Result}}}
  # Reports and spreadsheets
  Period: {model: github.com/pet-home/pethome/ent/total.Period}
  BestSellerSort: {model: github.com/pet-home/pethome/internal/report.Ranking}
  Revenue: {model: github.com/pet-home/pethome/internal/report.Revenue}
  Takings: {model: github.com/pet-home/pethome/internal/report.Takings}
  MethodTakings: {model: github.com/pet-home/pethome/internal/report.MethodTakings}
  StoreRevenue: {model: github.com/pet-home/pethome/internal/report.StoreRevenue}
  BestSeller: {model: github.com/pet-home/pethome/internal/report.BestSeller}
  StoreStatement: {model: github.com/pet-home/pethome/internal/report.Statement}
  Today: {model: github.com/pet-home/pethome/internal/report.Today}
  Queues: {model: github.com/pet-home/pethome/internal/report.Queues}
  AccountFilter: {model: github.com/pet-home/pethome/internal/account.Filter}
  SheetFormat: {model: github.com/pet-home/pethome/internal/spreadsheet.Format}
  TransferKind: {model: github.com/pet-home/pethome/ent/transfer.Kind}
  TransferStatus: {model: github.com/pet-home/pethome/ent/transfer.Status}
  Export: {model: github.com/pet-home/pethome/internal/spreadsheet.Export}
  ImportPayload: {model: github.com/pet-home/pethome/internal/spreadsheet.Imported}
  PayoutPayload: {fields: {payout: {fieldName: Result}}}
  ExportPayload: {fields: {export: {fieldName: Result}}}
  Window: {model: github.com/pet-home/pethome/internal/platform/limit.Window}
  DataExport: {model: github.com/pet-home/pethome/internal/takeout.Link}
  DataExportPayload: {fields: {export: {fieldName: Result}}}
  # Operating the platform
  AuditFilter: {model: github.com/pet-home/pethome/internal/platform/audit.Filter}

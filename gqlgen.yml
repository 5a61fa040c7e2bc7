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
  Species: {model: github.com/pet-home/pethome/ent/pet.Species}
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
  Delivery: {fields: {channel: {resolver: true}}}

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

  # Operating the platform
  AuditFilter: {model: github.com/pet-home/pethome/internal/platform/audit.Filter}

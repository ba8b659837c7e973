"""The product's rules, for every surface. Nothing here knows Telegram, and every method blocks unless it is async."""

import time

from askonce.knowledge_base import KnowledgeBase
from askonce_bot.config import Config
from askonce_bot.desk.access import Access
from askonce_bot.desk.answering import Answering
from askonce_bot.desk.authoring import Authoring
from askonce_bot.desk.batch import Batch
from askonce_bot.desk.browsing import Browsing
from askonce_bot.desk.businesses import Businesses
from askonce_bot.desk.calls import Calls
from askonce_bot.desk.conversations import Conversations
from askonce_bot.desk.corrections import Corrections
from askonce_bot.desk.deliveries import Deliveries
from askonce_bot.desk.dialogs import Dialogs
from askonce_bot.desk.digests import Digests
from askonce_bot.desk.errands import Errands
from askonce_bot.desk.feedback import Feedback
from askonce_bot.desk.inbox import StaffInbox
from askonce_bot.desk.links import Links
from askonce_bot.desk.listing import Listing
from askonce_bot.desk.settings import Collections
from askonce_bot.desk.sign_ins import SignIns
from askonce_bot.desk.sources import Sources
from askonce_bot.desk.staff_replies import StaffReplies
from askonce_bot.desk.statistics import Statistics
from askonce_bot.desk.throttling import DAY, Limits
from askonce_bot.desk.updates import Updates


class Desk:
    """Builds the parts, and gives each just what it uses."""

    def __init__(self, kb: KnowledgeBase, config: Config) -> None:
        self.kb, self.config, store = kb, config, kb.store
        self.batch = Batch(store)
        self.digests = Digests(store)
        self.limits = Limits(config.member_limit)
        self.settings = Collections(store, config)
        self.access = Access(store, config.owners)
        self.links = Links(store, config.retention_days, config.digest_hour)
        self.updates = Updates(store)
        self.dialogs = Dialogs(store)
        self.deliveries = Deliveries(store)
        self.browsing = Browsing(kb)
        self.listing = Listing(kb)
        self.authoring = Authoring(kb, self.digests)
        self.statistics = Statistics(store, self.batch)
        self.inbox = StaffInbox(kb, self.batch, self.deliveries, self.settings)
        self.answering = Answering(kb, self.inbox, self.statistics, self.limits, self.digests)
        self.feedback = Feedback(self.browsing, self.inbox, self.statistics, self.digests)
        self.conversations = Conversations(kb, self.answering, self.digests)
        self.staff_replies = StaffReplies(kb, self.answering, self.inbox)
        self.corrections = Corrections(kb, self.browsing, self.inbox, self.statistics)
        self.calls = Calls(store, self.batch)
        self.businesses = Businesses(store, self.batch, self.digests)
        self.errands = Errands()
        self.sources = Sources(kb, self.access, self.settings, self.errands)
        self.sign_ins = SignIns(store)

    def expire(self) -> None:
        """Forgets what is past its time, and starts to renew such sources. Every surface calls it hourly.

        One part's failure does not keep another's text.
        """
        self.sources.start_due()
        days = self.config.retention_days
        self.batch.add(self.inbox.expire, days)
        self.batch.add(self.statistics.expire, time.time() - days * DAY)
        self.batch.add(self.deliveries.expire, time.time() - days * DAY)
        self.batch.add(self.calls.expire, time.time() - days * DAY)
        self.batch.add(self.businesses.expire)
        self.batch.add(self.links.expire, self.access.owners)
        self.batch.add(self.dialogs.expire)
        self.batch.add(self.sign_ins.expire)
        self.batch.add(self.sources.expire_attachments)
        self.batch.flush()

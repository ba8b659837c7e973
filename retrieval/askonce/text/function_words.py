"""Words that shape a sentence without naming its subject.

They are indexed like any other, and weigh less. A small FAQ cannot learn that from its own frequencies.
Negations are not among them.
"""

ENGLISH = """
a an the this that these those some any it its i me my mine myself we us our you your yours he him his she her they
them their there here am is are was were be been being do does did doing have has had having can could will would
shall should may might must to of for with at by from about as into in on and or but if so then than also just
really very too please pls plz kindly hi hello hey thanks thank thx ok okay guys anyone someone somebody anybody
what which how tell know want need like wondering possible able way get got u im s
"""

CHINESE = """
的 地 得 了 着 过 吗 呢 吧 啊 呀 啦 嘛 哦 哈 么 我 你 您 他 她 它 我们 你们 他们 咱们 大家 这 那 这个 那个 这些 那些
一个 一下 一些 个 些 是 有 在 和 与 跟 或 或者 及 把 被 给 对 为 于 就 都 也 还 又 很 请 请问 问 问问 麻烦 你好 您好
谢谢 帮 帮忙 告诉 知道 想 想要 要 需要 应该 该 能 能够 可以 可 会 是否 能否 是不是 能不能 可不可以 有没有 会不会
什么 啥 怎么 怎样 怎么样 咋 如何 怎么办 哪些 一般 到底 进行
"""

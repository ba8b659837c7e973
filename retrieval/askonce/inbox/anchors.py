"""Pairs of questions that mean the same, on unrelated subjects.

They give any encoder a scale: their mean is what all questions share, and each pair shows how close a rewording comes.
"""

ENGLISH = (
    ("how do I change my email address?", "can i use a different email for my account"),
    ("when will my parcel arrive", "how long does delivery take?"),
    ("the app crashes on start", "app closes as soon as I open it"),
    ("how much is the yearly plan?", "price for one year"),
    ("where can I download the installer", "need a link to the setup file"),
    ("can I get my money back?", "how to request a refund"),
    ("my printer is not detected", "computer cant find the printer, any ideas?"),
    ("what time do you open on sunday", "sunday opening hours?"),
    ("is there a dark theme?", "how do i switch to night mode"),
    ("videos keep buffering", "why is playback so slow and choppy?"),
    ("how can I invite a friend", "I want to add someone to the group"),
    ("do I need a visa to attend?", "is a visa required for visitors"),
)

CHINESE = (
    ("怎么修改绑定的邮箱？", "账号可以换一个邮箱吗"),
    ("快递什么时候能到", "发货后要等几天？"),
    ("软件一打开就闪退", "应用启动时崩溃怎么办"),
    ("包年多少钱？", "一年的价格是多少"),
    ("安装包在哪里下载", "求一个客户端的下载链接"),
    ("可以退钱吗？", "如何申请退款"),
    ("识别不到打印机", "电脑找不到打印机是怎么回事"),
    ("周日几点开门", "星期天的营业时间？"),
    ("有深色主题吗？", "怎么切换到夜间模式"),
    ("视频一直在缓冲", "为什么播放这么卡"),
    ("怎样邀请朋友", "我想拉一个人进群"),
    ("参加活动需要签证吗？", "访客是不是必须办签证"),
)

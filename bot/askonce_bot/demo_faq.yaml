# The FAQ of a made-up cloud drive. `askonce demo` uses it, and `askonce import` takes it as it is.

- question: How do I reset my password?
  phrasings: [I forgot my password, can't remember my password]
  answer: Press "Forgot password" on the sign-in page. The link in the email works for an hour.

- question: How do I change my email address?
  phrasings: [use a different email for my account]
  answer: Open Settings, then Account, then Email. We send a code to both addresses.

- question: How do I enable two-factor authentication?
  phrasings: [set up 2FA, turn on two-step verification]
  answer: Open Settings, then Security, and scan the code with an authenticator app.

- question: How do I delete my account?
  phrasings: [close my account for good]
  answer: Open Settings, then Account, then Delete. Your files are erased after 30 days.

- question: How much does it cost?
  phrasings: [what are your prices, price of the plans]
  answer: 10 GB is free. Plus has 200 GB for $3 a month, and Pro has 2 TB for $9.

- question: Which payment methods do you accept?
  phrasings: [how can I pay, can I pay with PayPal]
  answer: Cards, PayPal, Alipay and WeChat Pay.

- question: How do I turn on auto-renew?
  phrasings: [renew my plan automatically]
  answer: Open Settings, then Plan, and switch on Auto-renew. We email you three days before each charge.

- question: How do I turn off auto-renew?
  phrasings: [cancel my subscription, stop being charged every month]
  answer: Open Settings, then Plan, and switch off Auto-renew. Your plan runs to the end of the paid period.

- question: Can I get a refund?
  phrasings: [I want my money back, refund policy]
  answer: Yes, within 14 days of paying. Open Settings, then Billing, and press Refund.

- question: Where do I get an invoice?
  phrasings: [download a receipt for my payment]
  answer: Open Settings, then Billing. Each payment has a PDF invoice.

- question: How do I share a file?
  phrasings: [send a file to someone, create a sharing link]
  answer: Select the file, press Share, and copy the link. You can add a password and an end date.

- question: How do I restore a deleted file?
  phrasings: [I deleted a file by mistake, get a file back from the bin]
  answer: Open the Bin, select the file, and press Restore. Files stay there for 30 days.

- question: What is the largest file I can upload?
  phrasings: [maximum file size, upload size limit]
  answer: 2 GB on the free plan, and 50 GB on Plus and Pro.

- question: Why are my files not syncing?
  phrasings: [sync is stuck, sync doesn't work]
  answer: Check that you are signed in and have space left, then choose Restart sync in the app's menu.

- question: My storage is full
  phrasings: [I have run out of space, how to free up space]
  answer: Empty the Bin and delete old versions under Settings, Storage, or move to a larger plan.

- question: How do I install the app on Android?
  phrasings: [Android download]
  answer: Search for our app in Google Play, or get the APK from https://example.com/android.

- question: How do I install the app on iOS?
  phrasings: [iPhone download]
  answer: Search for our app in the App Store. It needs iOS 16 or later.

- question: What does error 403 mean?
  phrasings: [I get a 403 when opening a link]
  answer: The owner has not shared this file with you. Press Request access.

- question: What does error 404 mean?
  phrasings: [I get a 404 when opening a link]
  answer: The link has expired, or the file was deleted. Ask the owner for a new link.

- question: How do I contact support?
  phrasings: [talk to a human, customer service email]
  answer: Write to help@example.com. We reply within one working day.

- question: 忘记密码怎么办？
  phrasings: [如何重置密码, 密码不记得了]
  answer: 在登录页点击“忘记密码”，邮件里的链接一小时内有效。

- question: 如何修改邮箱？
  phrasings: [换绑邮箱]
  answer: 打开“设置 → 账户 → 邮箱”，新旧邮箱都会收到验证码。

- question: 如何开启两步验证？
  phrasings: [怎么设置双重验证]
  answer: 打开“设置 → 安全”，用验证器扫描二维码。

- question: 如何注销账号？
  phrasings: [永久删除我的账户]
  answer: 打开“设置 → 账户 → 注销”，文件会在 30 天后清除。

- question: 会员多少钱？
  phrasings: [套餐价格, 怎么收费]
  answer: 10 GB 免费；Plus 版 200 GB，每月 18 元；Pro 版 2 TB，每月 58 元。

- question: 支持哪些付款方式？
  phrasings: [可以用支付宝吗, 怎么付款]
  answer: 支持银行卡、PayPal、支付宝和微信支付。

- question: 如何开启自动续费？
  phrasings: [到期自动续订]
  answer: 打开“设置 → 套餐”，开启“自动续费”。每次扣款前三天会发邮件提醒。

- question: 如何关闭自动续费？
  phrasings: [取消订阅, 不想再自动扣款了]
  answer: 打开“设置 → 套餐”，关闭“自动续费”。已付费的时间不受影响。

- question: 可以退款吗？
  phrasings: [我想退钱, 怎么申请退款]
  answer: 付款后 14 天内可以。打开“设置 → 账单”，点击“退款”。

- question: 怎么开发票？
  phrasings: [发票在哪里下载]
  answer: 打开“设置 → 账单”，每笔付款都可以申请电子发票。

- question: 如何分享文件？
  phrasings: [把文件发给朋友, 生成分享链接]
  answer: 选中文件，点击“分享”并复制链接。可以设置提取码和有效期。

- question: 误删的文件怎么恢复？
  phrasings: [文件删错了能找回吗, 回收站还原]
  answer: 打开“回收站”，选中文件并点击“还原”。文件会保留 30 天。

- question: 单个文件最大能传多大？
  phrasings: [上传大小限制]
  answer: 免费版 2 GB，Plus 版和 Pro 版 50 GB。

- question: 文件为什么不同步？
  phrasings: [同步卡住了, 同步失败]
  answer: 请确认已登录且空间充足，然后在客户端菜单里选择“重新同步”。

- question: 空间满了怎么办？
  phrasings: [容量不够了, 怎么清理空间]
  answer: 清空回收站，在“设置 → 存储”里删除历史版本，或者升级套餐。

- question: 安卓客户端怎么安装？
  phrasings: [安卓版在哪下载]
  answer: 在应用商店搜索，或从 https://example.com/android 下载 APK。

- question: 苹果手机怎么安装？
  phrasings: [iOS 版在哪下载]
  answer: 在 App Store 搜索即可，需要 iOS 16 或更高版本。

- question: 提示错误 403 是什么意思？
  phrasings: [打开链接显示 403]
  answer: 文件所有者还没有分享给你，请点击“申请访问”。

- question: 提示错误 404 是什么意思？
  phrasings: [打开链接显示 404]
  answer: 链接已过期或文件已删除，请向所有者索要新链接。

- question: 怎么联系客服？
  phrasings: [找人工客服]
  answer: 请发邮件到 help@example.com，一个工作日内回复。

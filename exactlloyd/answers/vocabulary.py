"""The signs and words that the scanner knows, each with its token type and meaning.

Prose is skipped only if it is listed here. So a word that changes the meaning ("not", "twice",
"below") can never be passed over.
"""

Meaning = tuple[str, str]


def _all(spellings: str, kind: str, meaning: str = "") -> dict[str, Meaning]:
    """Spellings are split at spaces, and "_" stands for a space inside a phrase."""
    return {word.replace("_", " "): (kind, meaning) for word in spellings.split()}


SIGNS: dict[str, Meaning] = {
    **_all("+", "SIGN", "+"),
    **_all("-", "SIGN", "-"),
    **_all(r"* × · ⋅ ∗ \times \cdot \ast", "TIMES", "*"),
    **_all(r"/ ÷ ⁄ ∕ \div", "TIMES", "/"),
    **_all("^ **", "POWER"),
    **_all(r"% \%", "PERCENT"),
    **_all(r"√ \sqrt \surd", "FUNCTION", "sqrt"),
    **_all(r"\min", "FUNCTION", "min"),
    **_all(r"\max", "FUNCTION", "max"),
    **_all(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", "FRAC"),
    **_all(r"( ⟨ 〈 \langle", "OPEN", "("),
    **_all(r") ⟩ 〉 \rangle", "CLOSE", ")"),
    **_all(r"[ \lbrack", "OPEN", "["),
    **_all(r"] \rbrack", "CLOSE", "]"),
    **_all(r"{ \{ \lbrace", "OPEN", "{"),
    **_all(r"} \} \rbrace", "CLOSE", "}"),
    **_all(r"| \vert \lvert \rvert \mid", "BAR", "abs"),
    **_all(r"|| ‖ \| \Vert \lVert \rVert", "BAR", "norm2"),
    **_all(r"∅ Ø ø ⌀ \emptyset \varnothing set()", "EMPTY"),
    **_all("= == :=", "RELATION", "="),
    **_all(r"≈ ≒ ≃ ≅ ≐ ~ ~= =~ \approx \simeq \sim \doteq \fallingdotseq", "RELATION", "≈"),
    **_all(r"≠ != \ne \neq", "RELATION", "≠"),
    **_all(r"< \lt", "RELATION", "<"),
    **_all(r"> \gt", "RELATION", ">"),
    **_all(r"≤ ≦ ⩽ <= =< \le \leq \leqslant \leqq", "RELATION", "≤"),
    **_all(r"≥ ≧ ⩾ >= \ge \geq \geqslant \geqq", "RELATION", "≥"),
    **_all(r"∈ \in", "RELATION", "∈"),
    **_all(r": → -> ↦ ← \to \rightarrow \mapsto \leftarrow \gets", "RELATION", ":"),
    **_all(r"=> ⇒ ⟹ \Rightarrow \implies \iff \Leftrightarrow", "RELATION", ":"),
    **_all(r".. ... \not", "UNKNOWN"),
    **_all(", 、 &", "SEPARATOR", ","),
    **_all(r"; \qquad \quad", "SEPARATOR", ";"),
    **_all(r"\\ . 。 \cr", "SEPARATOR", "\n"),
    **_all(
        r"""$ \( \) \[ \] \left \right \left. \right. \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr
        \, \; \: \! \_ \displaystyle \textstyle \hline \nonumber \notag \toprule \midrule
        \bottomrule \boxed \mathbf \boldsymbol \bm \mathrm""",
        "SPACE",
    ),
}

_FILLER = """
    the an my our its it it's this that these those there they we i_think i_got i_get i_found
    i_believe i_have answer answers ans result results final finally new updated value values total
    overall so thus hence therefore then now of for in at with by on after all both each any
    every anywhere only just still same exactly exact respectively namely loss cost objective
    function error errors sum sum_of_squares sum_of_squared squared_error squared_errors
    squared_distance squared_distances squared_loss squared_euclidean sse wcss inertia distortion
    distance distances euclidean manhattan within_cluster within-cluster held nearest
    minimum minimal optimal optimum
    best mean means average median medians medoid medoids centre centres center
    centers centroid centroids cluster clusters group groups partition label labels assignment
    assignments point points coordinates set interval range real number numbers probability chance
    table matrix round rounds iteration iterations step steps pass passes update updates unit units
    takes took needs needed converges converged convergence stops stopped terminates algorithm
    k-means kmeans lloyd lloyd's first second last next rounded rounding
    minimiser minimisers minimizer minimizers solution solutions clustering vector located
    a_total a_loss a_cost a_distance a_probability at_the_end will should would
    converge to_converge iterates ✓ 應該 应该
    one_cluster the_other ∴ \\therefore • ' " `
    答 答案 解 結果 结果 最後 最后 最終 最终 所以 因此 故 則 则 的 新 更新 後 后 總 总 共 總共 值
    損失 损失 成本 代價 誤差 误差 平方和 平方誤差 平方距離 平方損失 目標 目标 函數 函数 距離 距离
    平均 平均數 平均值 均值 中位數 中位数 中心 中心點 中心点 質心 质心 重心 形心 群心 群 簇 組 组
    類 类 群集 叢集 聚類 聚类 分群 分組 分组 分成 標籤 标签 點 点 座標 坐标 集合 區間 区间 範圍
    范围 機率 概率 輪 轮 次 步 回合 個 个 迭代 疊代 收斂 收敛 需要 需 經過 经过 分別 分别 依序 依次
    各 最小 最佳 最優 任何 任意 任一 所有 實數 之間 之间 在 於 皆可 都可以 我算出
    我認為 我觉得 我覺得 第 單位
"""
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"

WORDS: dict[str, Meaning] = {
    **_all(_FILLER, "FILLER"),
    **_all(
        """is are be was were equals equal equal_to becomes become gives get got contains has
        moves_to goes_to belongs_to assigned_to lies
        是 為 为 等於 等于 得 得到 包含 有 屬於 變成""",
        "VERB",
        ":",
    ),
    **_all(
        """approx approx. approximately about around roughly circa ca. i.e. which_is that_is
        rounds_to 約 约 大約 大约 約為 约为 約等於 约等于 大概 近似 左右 即""",
        "VERB",
        "≈",
    ),
    **_all("and 和 與 与 及 以及 跟 且", "SEPARATOR", "and"),
    **_all(r"∪ \cup vs vs.", "SEPARATOR", ";"),
    **_all("or 或 或是 或者 還是 还是", "SEPARATOR", "or"),
    **_all("to through 到 至", "SEPARATOR", "to"),
    **_all("between either from 介於 介于 從 从", "FILLER", "first of two"),
    **_all("minus negative 負 负 減 减", "SIGN", "-"),
    **_all("plus 加", "SIGN", "+"),
    **_all("over divided_by out_of 除以", "TIMES", "/"),
    **_all("乘 乘以", "TIMES", "*"),
    **_all("percent per_cent", "PERCENT"),
    **_all("sqrt root square_root square_root_of 根號 根号", "FUNCTION", "sqrt"),
    **_all("abs", "FUNCTION", "abs"),
    **_all("empty empty_set none no_solution no_points 空 空集 空集合 無 无 無解 沒有", "EMPTY"),
    **_all(r"maybe perhaps probably possibly guess so_on ? ± +/- \pm 可能 也許 也许 或許", "HEDGE"),
    **_all("not no never isn't don't cannot unsure wrong except 不 非 沒 没", "DENIAL"),
    **{word: ("COUNT", str(count)) for count, word in enumerate(_COUNTS.split())},
}
